// The JSON in the page. docs/formats/outcomes.md describes the report's.
type Status = 'failed' | 'stale' | 'flaky' | 'passed' | 'skipped' | 'disabled';

interface Failure {
  kind: string;
  message: string;
  file?: string;
  line?: number;
  expected?: string;
  actual?: string;
  /** Each span starts with U+0001 and the digit of its kind. */
  diff?: string;
  stack?: string[];
}

interface PropertyRecord {
  cases: number;
  discarded: number;
  shrinks: number;
  labels: Record<string, number>;
  input: string[];
  notices?: string;
}

interface Outcome {
  name: string;
  module: string;
  kind: string;
  status: Status;
  skip_reason?: string;
  duration_ms: number;
  seed?: string;
  peak_memory_bytes: number;
  notes: string[];
  failures: Failure[];
  property?: PropertyRecord;
  /** Only those whose diff is cut and could not be made again. */
  snapshots: {path: string, actual: string}[];
  children: Outcome[];
  file?: string;
  line?: number;
  output?: string;
  strays?: string[];
  rerun?: string;
  started_ms?: number;
  job?: number;
  attempts?: Outcome[];
  repeats?: {runs: number, failed: number, distinct: {count: number, part?: string, failure: Failure}[]};
  /** The page's own. */
  searched?: string;
}

interface RunReport extends Record<Status, number> {
  tests: Outcome[];
  duration_ms: number;
  jobs?: number;
  interrupted?: boolean;
  shard?: {index: number, count: number};
}

type CountedLine = [number: number, count: number, set: number, taken: number, branches: number];

interface SourceFile {
  name: string;
  text: string;
  lines: CountedLine[];
}

interface Coverage {
  /** Each is of indexes into the report's tests. */
  sets: number[][];
  files: SourceFile[];
}

/** A stretch of a job's time: an attempt, or a row where rows ran apart. */
interface Bar {
  test: Outcome;
  outcome: Outcome;
  start: number;
  length: number;
  lane: number;
}

/** What is falsy is left out. */
type Content = Node | string | false | 0 | null | undefined | Content[];
