import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { containersIn, withHook, withoutHook } from '../../src/automate/install/settings-file';

const entry = (event, script = 'check.mjs') => ({
  event,
  value: { hooks: [{ type: 'command', command: 'node', args: [script] }] },
});
const theirs = { hooks: [{ type: 'command', command: 'say done' }] };

describe('a settings file', () => {
  it('comes back byte for byte, however it was written and in whichever order hooks are removed', () => {
    const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse'), fc.array(fc.constant(theirs), { maxLength: 2 }));
    const settings = fc.record({ model: fc.string(), hooks, env: fc.jsonValue() }, { requiredKeys: [] });
    const style = fc.tuple(
      fc.constantFrom(0, 2, 4, '\t'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\ufeff'),
    );
    const ours = [entry('Stop'), entry('Stop', 'other.mjs'), entry('PostToolUse')];
    fc.assert(
      fc.property(settings, style, fc.shuffledSubarray(ours, { minLength: 3 }), (value, [indent, eol, mark], order) => {
        const text = mark + `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', eol);
        const added = ours.reduce((so, one) => withHook('f', so, one), text);
        expect(JSON.parse(added.slice(mark.length)).hooks.Stop).toEqual([
          ours[1].value,
          ours[0].value,
          ...(value.hooks?.Stop ?? []),
        ]);
        expect(order.reduce((so, one) => withoutHook('f', so, one, containersIn('f', text)), added)).toBe(text);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  it('keeps what was added and reformatted in the meantime', () => {
    const settings = JSON.parse(withHook('f', '{}', entry('Stop')));
    settings.hooks.Stop.unshift(theirs);
    const after = withoutHook('f', JSON.stringify({ model: 'opus', ...settings }), entry('Stop'), []);
    expect(JSON.parse(after)).toEqual({ model: 'opus', hooks: { Stop: [theirs] } });
  });

  it('gets a hook once', () => {
    const once = withHook('f', '{}', entry('Stop'));
    expect(withHook('f', once, entry('Stop'))).toBe(once);
  });

  it.each(['{"model": ', '[]', '', '{"a": 1,}', '{"hooks": []}', '{"hooks": {"Stop": {}}}'])(
    'is refused as %s',
    (text) => {
      expect(() => withHook('settings.json', text, entry('Stop'))).toThrow(/settings\.json.*Fix it/);
    },
  );
});
