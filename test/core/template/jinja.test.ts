import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseJson } from '../../../src/core/json/parse';
import { toDict } from '../../../src/core/request/values';
import { Template } from '../../../src/core/template/jinja/template';
import { LimitError, PythonError } from '../../../src/core/template/python/budget';
import { textOf } from '../../../src/core/template/python/traced';
import { conformanceLines } from '../../support/paths';
import { randomFrom } from '../../support/samples';
import { describeShared } from '../../support/shared';
import cases from './jinja-cases.json';

function render(source, variables = '{}') {
  const values = new Map(toDict(parseJson(variables).roots[0], {}));
  return textOf(new Template(source).render(values, { steps: 1_000_000, length: 1_000_000 }));
}

describeShared('jinja.jsonl', () => {
  it('gives what Python gives', () => {
    for (const { template, variables, output, error } of conformanceLines('jinja.jsonl')) {
      if (error) expect(() => render(template, variables), template).toThrow(error);
      else expect(render(template, variables), template).toBe(output);
    }
  });
});

// The outputs in the file are those of Jinja2 3.1.6, set up as in transformers; null is an error.
describe('as Jinja2 does', () => {
  it.each(Object.entries(cases.templates))('%j', (template, output) => {
    if (output === null) expect(() => render(template, cases.variables)).toThrow(PythonError);
    else expect(render(template, cases.variables)).toBe(output);
  });
});

it.each([
  ['{% with a = 1 %}{% endwith %}', '{% with %}'],
  ["{% include 'x' %}", '{% include %}'],
  ['{% for a in [] recursive %}{% endfor %}', 'recursive'],
  ['{{ 1 | wordwrap }}', "'wordwrap'"],
  ['{% if 1 %}', 'not closed'],
  ["{{ '{:,}'.format(1) }}", "','"],
])('names what it cannot run in %s', (template, named) => {
  expect(() => render(template)).toThrow(named);
});

it.each([
  '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}',
  '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}',
  '{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(99) }}',
  "{{ 'x' * 10 ** 10 }}",
  "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
  '{% set n = namespace(l=[]) %}{% for a in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l | tojson }}',
  "{% set s = 'a' * 900000 %}{% for a in range(30000) %}{% set t = (s ~ a) | trim %}{% endfor %}",
  "{{ ('a' * 900000).rfind('a' * 400000 ~ 'b') }}",
  '{{ 9 ** 9 ** 9 ** 9 ** 9 ** 9 }}',
  '{{ [[1]] | tojson(indent=10 ** 9) }}',
])('stops %s', (template) => {
  expect(() => render(template)).toThrow(LimitError);
});

describe('a loop that a flag has made idle', () => {
  const flagged = (body) => `{% set n = namespace(done=false) %}{% for a in range(3) %}${body}{% endfor %}`;
  const FINISH = '{{ a }}{% set n.done = true %}';

  it.each([
    [`{% if not n.done %}${FINISH}{% endif %}`, '0'],
    [`{% if n.done %}{% elif a %}${FINISH}{% else %}-{% endif %}`, '-1'],
    [`{% if not n.done %}${FINISH}{% else %}.{% endif %}`, '0..'],
    [`{% if not n.done %}${FINISH}{% endif %};`, '0;;;'],
    [`{% if not n.done or a == 2 %}${FINISH}{% endif %}`, '02'],
    [`{% if not n.done or n.turn.last %}{% set n.turn = loop %}${FINISH}{% endif %}`, '02'],
  ])('gives what every turn would: %s', (body, output) => {
    expect(render(flagged(body))).toBe(output);
  });

  it('costs no steps for the turns that are left', () => {
    const inner = '{% for b in items %}{% if not n.done %}{% set n.done = true %}{% endif %}{% endfor %}';
    const run = (template) =>
      new Template(template).render(new Map([['items', Array(10_000).fill(0)]]), { steps: 20_000, length: 10 });
    expect(run(`{% set n = namespace(done=false) %}${inner}`)).toBe('');
    expect(() => run(`{% set n = namespace(done=false) %}${inner.replace('not n.done', 'not b')}`)).toThrow(LimitError);
  });
});

it('is not stopped by pauses of the whole process', () => {
  let readings = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => Math.min(readings++, 5) * 3_600_000);
  onTestFinished(() => clock.mockRestore());
  expect(render('{% for a in range(5000) %}{{ a % 2 }}{% endfor %}')).toHaveLength(5000);
  expect(readings).toBeGreaterThan(5);
});

it('answers a mangled template with text or a PythonError, never another failure', () => {
  const random = randomFrom(9);
  const pieces = Object.keys(cases.templates).map((template) => template.match(/\w+|\s+|[^]/g));
  const pick = (list) => list[random(list.length)];
  let rendered = 0;
  for (let run = 0; run < 20_000; run++) {
    const mangled = [...pick(pieces)];
    const at = random(mangled.length);
    // A word swapped for a word most often still parses, and so reaches the evaluator.
    const sameKind = pick(pieces).filter((piece) => /\w/.test(piece) === /\w/.test(mangled[at]));
    mangled[at] = pick(sameKind) ?? '';
    try {
      expect(render(mangled.join(''), cases.variables)).toBeTypeOf('string');
      rendered++;
    } catch (error) {
      if (!(error instanceof PythonError)) throw new Error(`${mangled.join('')}: ${error.stack}`);
    }
  }
  expect(rendered).toBeGreaterThan(2000);
});
