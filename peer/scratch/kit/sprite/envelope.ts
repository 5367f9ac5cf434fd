import { hide, show, whenReceived } from '../language/index.ts';

export const ENVELOPE = {
  width: 56,
  height: 40,
  drawing:
    '<g fill="#fff" stroke="#3373cc" stroke-width="3" stroke-linejoin="round"><rect x="2" y="2" width="52" height="36" rx="5"/><path d="M4 5l24 18 24-18" fill="none"/></g>',
};

/** The editor's own Show buttons need the sprite to be open, which is slow. */
export const SHOWING = [
  whenReceived('hide the envelope', 'Broadcast this to keep the envelope and its hints off the stage.', hide),
  whenReceived('show the envelope', 'Broadcast this to bring them back.', show),
];
