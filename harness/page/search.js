// Which tests the list has, and in what order.

/** @param {Failure} failure */
const failureText = ({message, file, line, diff, expected, actual, stack}) =>
    // eslint-disable-next-line no-control-regex -- it marks each span of a diff
    [message, file && `${file}:${line}`, diff?.replace(/\x01./g, ''), expected, actual, stack?.join('\n')];

/**
 * @param {Outcome} outcome
 * @returns {string}
 */
function searchText(outcome) {
  return outcome.searched ??= [outcome.name, outcome.module, outcome.output, outcome.skip_reason,
      outcome.file && `${outcome.file}:${outcome.line}`, outcome.property?.input.join('\n'),
      ...outcome.notes, ...outcome.failures.flatMap(failureText),
      ...outcome.children.map(searchText), ...(outcome.attempts ?? []).map(searchText)]
      .join('\n').toLowerCase();
}

const collator = new Intl.Collator('en', {numeric: true});
/** @type {Map<string, (a: Outcome, b: Outcome) => number>} */
const orders = new Map([
  ['status', (a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status)],
  ['time', (a, b) => timeOf(b) - timeOf(a)],
  ['name', (a, b) => collator.compare(a.name, b.name)],
]);
/** @type {Record<string, Outcome[]>} */
const sorted = {};
/** @param {string} order */
const testsBy = order => sorted[order] ??= [...tests].sort(orders.get(order));

/** @param {string} query */
function searchFor(query) {
  const whole = query.trim().toLowerCase();
  const words = whole.split(/\s+/).filter(Boolean);
  /** @param {Outcome} outcome */
  const isIt = outcome => outcome.name.toLowerCase() === whole;
  /** @param {Outcome} outcome */
  const isNamed = outcome => words.every(word => outcome.name.toLowerCase().includes(word));
  /** @param {Outcome} outcome */
  const fits = outcome => words.every(word => searchText(outcome).includes(word));
  return {
    /**
     * An exact name comes first, then the names that have the words, and then any other text.
     * @param {Outcome[]} some
     */
    among(some) {
      if (!words.length) return some;
      /** @type {Outcome[][]} */
      const ranks = [[], [], []];
      for (const test of some.filter(fits)) {
        ranks[isIt(test) || partsOf(test).some(isIt) ? 0 : isNamed(test) ? 1 : 2].push(test);
      }
      return ranks.flat();
    },
    /**
     * The row or subtest that the words are about, if they are not about the whole test.
     * @param {Outcome} test
     */
    partOf(test) {
      const parts = isNamed(test) ? [] : partsOf(test);
      return parts.find(isIt) ?? parts.find(isNamed) ?? parts.find(fits);
    },
  };
}
