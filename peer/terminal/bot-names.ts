/** Enough to fill a buzzer table around one person. */
export const BOT_NAMES = ['beep-bot', 'boop-bot', 'ping-bot', 'whirr-bot', 'zap-bot'];
