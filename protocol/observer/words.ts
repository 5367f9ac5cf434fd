import { plainText } from '../../common/printable.ts';
import type { Cause, Contents, Finding } from './sightings.ts';

const PREVIEW_LENGTH = 80;

const DIAGNOSES: Record<Cause, string> = {
  empty:
    'The room is empty: it has no stored values, and nobody is writing. Check the room and the server. If someone should be here, the server may be ignoring their writes, as Scratch does for New Scratchers.',
  'stored-only':
    'The room holds only stored values, and nobody is writing now. A peer that is alone writes only every 10 s.',
  'gone-quiet': 'The room has gone quiet: its peers have left, or lost their connections.',
  'foreign-only': 'The room is in use, but by something that does not speak this protocol.',
  'junk-only':
    'Something writes to our variables, but nothing that it writes is a frame. The server may be cutting values short.',
  'needs-secret': 'The room is private. Give its secret to read it.',
  'other-secret': 'The room holds traffic that we cannot read: its peers use another secret.',
  'open-room': "The room's peers use no secret. Leave it out to read them.",
};

const UNDECODED = {
  'mid-stream': 'it began, or was compressed against messages sent, before we were listening',
  missed: 'the recipient got a part that never reached us',
  malformed: 'it makes no sense',
};

const ROLES = {
  notification: 'notifies',
  request: 'asks',
  answer: 'answers',
  'handler-failed': 'reports a failed handler to',
  'no-handler': 'has no handler for',
};

const preview = (text: string): string => plainText(text, PREVIEW_LENGTH);

function shown({ kind, data }: Contents): string {
  if (kind !== 'bytes') return preview(JSON.stringify(data));
  const { length } = atob(data);
  return length === 1 ? '1 byte' : `${length} bytes`;
}

export function describe(finding: Finding, variableName = ''): string {
  const variable = preview(variableName);
  const from = ('from' in finding && finding.from?.name) || 'someone';
  const to = ('to' in finding && finding.to?.name) || 'everyone';
  switch (finding.type) {
    case 'connected':
      return 'connected: watching, and writing nothing';
    case 'disconnected':
      return finding.reason;
    case 'link':
      return `the room speaks the ${finding.link} link`;
    case 'diagnosis':
      return DIAGNOSES[finding.cause];
    case 'claim':
      return `${from} claims ${variable}${finding.rival ? `, against ${finding.rival.name}` : ''}`;
    case 'release':
      return `${from} releases ${variable}`;
    case 'handshake':
      return `${from} has the frame, and sets the recipient to 0`;
    case 'hello':
    case 'goodbye':
      return `${from} (#${finding.from.alias}) says ${finding.type}`;
    case 'roll-call':
      return `${from} (#${finding.from.alias}) calls the roll`;
    case 'heartbeat':
      return `${from} sends a heartbeat`;
    case 'greeting':
      return `${from} greets ${to}${finding.asks ? ', and asks for an answer' : ''}`;
    case 'data':
      return `${from} writes segment ${finding.seqno} for ${to} (${finding.digitCount} digits)`;
    case 'retry':
      return `${from} retries segment ${finding.seqno} for ${to}`;
    case 'ack':
      return `${from} acknowledges all from ${to} before segment ${finding.next}`;
    case 'message': {
      if (!finding.envelope) return `${from} sends ${to} ${shown(finding)}`;
      const { role, topic } = finding.envelope;
      return `${from} ${ROLES[role]} ${to}${topic && ` on ${preview(topic)}`}: ${shown(finding)}`;
    }
    case 'state':
      return `${from} sets its state to ${shown(finding)}`;
    case 'beacon':
      return `${from} sends a beacon on ${preview(finding.topic)}: ${shown(finding)}`;
    case 'undecoded':
      return `cannot decode what ${from} sends ${to}: ${UNDECODED[finding.why]}`;
    case 'bad-crc':
      return `bad CRC in ${variable}`;
    case 'junk':
      return `junk in ${variable}: ${preview(finding.value)}`;
    case 'unreadable':
      return `a frame that we cannot read in ${variable}`;
    case 'replay':
      return `a replayed or overtaken frame in ${variable}`;
    case 'foreign':
      return `${variable}, which is not ours, is ${preview(finding.value)}`;
  }
}
