// The page's data: the figures' definitions and rows, and what is known of each model.
import { one } from "./dom.js";

export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export const data = await unpack(one("#data").textContent).json();

export const modelNumbers = new Map(data.models.map(({ name }, number) => [name, number]));

export const benchmarkNumbers = new Map(data.benchmarks.map(({ name }, number) => [name, number]));

export const tracesOf = (key) =>
  data.traces[key].map(([subject, values]) => ({ subject: data.subjects[subject], values }));

// The traces of one run, from its benchmark's figure of this kind.
export function tracesOfRun(kind, subject) {
  const key = `${kind}/${benchmarkNumbers.get(subject.benchmark)}`;
  return key in data.traces ? tracesOf(key).filter((trace) => trace.subject === subject) : [];
}

// Tidy rows. In a trace, a list is a column and any other value is the same in every row.
export const rowsOf = (traces) =>
  traces.flatMap(({ subject, values }, order) => {
    const columns = Object.entries(values).filter(([, value]) => Array.isArray(value));
    return Array.from({ length: columns[0]?.[1].length ?? 1 }, (_, at) => ({
      ...subject,
      ...values,
      ...Object.fromEntries(columns.map(([name, column]) => [name, column[at]])),
      order,
    }));
  });
