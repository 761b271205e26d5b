import { Buffer } from 'buffer';

/** The package's own conversions are plain JavaScript, and far slower than Node's. The browser's are not. */
export function installBuffer() {
  const { from, prototype } = Buffer;
  const { toString } = prototype;
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];
  prototype.toString = function (encoding = 'utf8', start, end) {
    return encoding === 'utf8' ? decoder.decode(this.subarray(start, end)) : toString.call(this, encoding, start, end);
  };
  Buffer.from = (value, encoding, length) => {
    const isText = typeof value === 'string' && (encoding ?? 'utf8') === 'utf8';
    return isText ? from(encoder.encode(value).buffer) : from(value, encoding, length);
  };
  window.Buffer = Buffer;
}
