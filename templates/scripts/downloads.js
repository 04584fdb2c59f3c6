// Save the data files that the page holds, less the models that the filter hides.
import { data, unpack } from "./data.js";
import { all, save } from "./dom.js";
import { shownModels } from "./filter.js";

// A record is one line, and starts with its model. An apostrophe may guard that from a spreadsheet.
function filteredCsv(text, shown) {
  const [header, ...records] = text.trimEnd().split("\n");
  const isShown = (record) => {
    const [, quoted, plain] = record.match(/^(?:"((?:[^"]|"")*)"|([^,]*))/);
    const model = quoted?.replaceAll('""', '"') ?? plain;
    return shown.has(model) || shown.has(model.replace(/^'(?=[=+@-])/, ""));
  };
  return `${[header, ...records.filter(isShown)].join("\n")}\n`;
}

function filteredJson(text, shown) {
  const isShown = (item) => typeof item?.model !== "string" || shown.has(item.model);
  const filtered = (_, value) => (Array.isArray(value) ? value.filter(isShown) : value);
  return `${JSON.stringify(JSON.parse(text), filtered, 1)}\n`;
}

export function startDownloads() {
  for (const file of all("#downloads button")) {
    file.onclick = async () => {
      const [text, shown] = [await unpack(file.value).text(), shownModels()];
      const filtered = file.name.endsWith(".csv") ? filteredCsv : filteredJson;
      save(file.name, new Blob([shown.size < data.models.length ? filtered(text, shown) : text]));
    };
  }
}
