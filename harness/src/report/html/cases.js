
// The rows of cases, and the account of the open one.

// Strings become text nodes, so nothing that a library said is ever parsed as markup.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean));
  return node;
}

// By its key, a button that is drawn again gets the focus back.
function button(key, className, ...children) {
  const node = element("button", className, ...children);
  node.dataset.key = key;
  return node;
}

// The label stands in for the table's heading on a narrow screen.
function runCell(run, ...children) {
  const cell = element("td", "", ...children);
  cell.dataset.label = matrix.columns[run].label;
  return cell;
}

function verdictChip(testCase, place, places) {
  const { verdict } = testCase.details[place];
  return element("span", `chip ${departs(testCase, place, places) ? "departs" : verdict}`, verdict);
}

// A page that came over plain HTTP has no clipboard, so the command is also left selected.
function copyButton(command) {
  const copy = element("button", "copy", "Copy");
  copy.ariaLive = "polite";
  copy.addEventListener("click", async () => {
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected: press Ctrl+C";
    }
  });
  return copy;
}

function definitions(lines) {
  const entries = lines.flatMap(({ label, text, position }) => {
    const value = element("span", "", text);
    const beside = label === "rerun" ? text && copyButton(value) : position && element("small", "", position);
    return [element("dt", "", label), element("dd", label && `is-${label}`, value, beside)];
  });
  return element("dl", "", ...entries);
}

function accountOf(column, detail, chip) {
  const observations = detail.observations.map(([name, value], index) => ({
    label: index === 0 ? "values" : "",
    text: `${name} = ${value}`,
  }));
  const place = element("small", "", column.place, ...column.tags.flatMap((tag) => [" ", element("em", "", tag)]));
  const lines = [...detail.account.slice(0, -1), ...observations, detail.account.at(-1)];
  return element("article", "", element("h3", "", chip, column.name, place), definitions(lines));
}

function detailRow({ api, row }, testCase, places) {
  const statement = definitions([
    { label: "rule", text: row.id ? `${row.id}: ${row.rule}` : "none", position: row.source },
    { label: "case", text: testCase.summary, position: testCase.source },
  ]);
  const ran = places.filter((place) => testCase.details[place]);
  const chosen = ran.filter((place) => String(api.columns[place]) === view.of);
  const accounts = (chosen.length > 0 ? chosen : ran).map((place) =>
    accountOf(matrix.columns[api.columns[place]], testCase.details[place], verdictChip(testCase, place, places)),
  );
  const cell = Object.assign(element("td", "", statement, ...accounts), { colSpan: places.length + 1 });
  return element("tr", "detail", cell);
}

// `toggle` gets no run for a click on the name, and its run for a click on a cell.
function caseRow({ api, row }, testCase, places, isOpen, toggle) {
  const key = `${row.id} ${testCase.id}`;
  const name = button(key, "", element("code", "", testCase.id));
  name.ariaExpanded = isOpen;
  const cells = places.map((place) => {
    const [run, detail] = [api.columns[place], testCase.details[place]];
    if (!detail) return runCell(run, element("small", "", "not run"));
    const recorded = detail.verdict === "info" && detail.observations.map(([, value]) => value).join(", ");
    const chip = verdictChip(testCase, place, places);
    return runCell(run, button(`${key} ${run}`, "", chip, recorded && element("code", "", recorded)));
  });
  const line = element("tr", "case", element("th", "", name), ...cells);
  line.addEventListener("click", (event) => {
    const place = places[cells.indexOf(event.target.closest("td"))];
    toggle(String(api.columns[place] ?? ""));
  });
  return line;
}
