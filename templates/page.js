const ROWS_AT_A_TIME = 50;
const EXCERPT = 320;
const LARGEST_FIRST = ["score", "age"];

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const several = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Strings are only ever appended as text nodes, so a comment cannot become markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function age(days) {
  if (days === null) return "unknown";
  if (days < 60) return several(days, "day");
  return days < 730 ? several(Math.floor(days / 30.4), "month") : `${(days / 365.25).toFixed(1)} years`;
}

function evidencePattern(phrases) {
  const escaped = phrases.filter(Boolean).map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const choices = escaped.sort((one, other) => other.length - one.length).join("|") || "(?!)";
  return new RegExp(`(?<![A-Za-z0-9])(${choices})(?![A-Za-z0-9])`);
}

function comment({ text, evidence }) {
  const pattern = evidencePattern(evidence);
  const marked = (part) =>
    part.split(pattern).reduce((made, piece, index) => {
      made.append(index % 2 ? element("mark", {}, piece) : piece);
      return made;
    }, new DocumentFragment());
  if (text.length <= EXCERPT) return [element("p", {}, marked(text))];
  const found = text.search(pattern);
  const start = found > EXCERPT * 0.75 ? found - EXCERPT / 4 : 0;
  const excerpt = (start ? "…" : "") + text.slice(start, start + EXCERPT) + (start + EXCERPT < text.length ? "…" : "");
  const quote = element("p", {}, marked(excerpt));
  const toggle = element("button", { type: "button", className: "pick" }, "Show all");
  toggle.onclick = () => {
    const whole = toggle.textContent === "Show all";
    quote.replaceChildren(marked(whole ? text : excerpt));
    toggle.textContent = whole ? "Show less" : "Show all";
  };
  return [quote, toggle];
}

function place({ path, line, link }) {
  const cut = path.lastIndexOf("/") + 1;
  const name = `${path.slice(cut)}:${line}`;
  return [link ? element("a", { href: link, target: "_blank" }, name) : name, element("small", {}, path.slice(0, cut))];
}

function matches(row, { kind, folder, file, marker }, words) {
  return (
    (!kind || kind === row.kind || kind === row.category) &&
    (!folder || folder === row.folder) &&
    (!file || file === row.path) &&
    (!marker || (marker === "with") === Boolean(row.tag)) &&
    words.every((word) => row.searched.includes(word))
  );
}

function startTable(rows, form, table) {
  const titles = Object.fromEntries([...form.elements.kind.options].map((each) => [each.value, each.textContent.trim()]));
  const cells = {
    path: place,
    text: comment,
    kind: (row) => [element("i", { className: `dot ${row.category === "debt" ? row.kind : row.category}` }), titles[row.kind]],
    status: (row) => [row.status, element("small", {}, row.reason ? `not counted: ${row.reason}` : "")],
    score: (row) => [`${Math.round(100 * row.score)}%`],
    age: (row) => [age(row.age)],
  };
  const headers = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  let matching = [];

  function showMore() {
    for (const row of matching.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) {
      const made = headers.map(({ dataset: { key } }) => element("td", { className: `is-${key}` }, ...cells[key](row)));
      body.append(element("tr", { tabIndex: -1 }, ...made));
    }
    const file = form.elements.file.value;
    const shown = body.rows.length < matching.length ? `, showing the first ${number(body.rows.length)}` : "";
    byId("count").textContent = `${number(matching.length)} of ${several(rows.length, "finding")}${file && ` in ${file}`}${shown}`;
    byId("more").hidden = !shown;
  }

  function refresh() {
    const filters = Object.fromEntries(new FormData(form));
    const words = filters.words.toLowerCase().split(/\s+/);
    matching = rows.filter((row) => matches(row, filters, words));
    body.replaceChildren();
    showMore();
  }

  function filterBy(filters) {
    for (const field of form.querySelectorAll("[name]")) field.value = filters[field.name] ?? "";
    refresh();
  }

  function sortBy(header) {
    const key = header.dataset.key;
    const was = header.getAttribute("aria-sort");
    const descending = was ? was === "ascending" : LARGEST_FIRST.includes(key);
    for (const each of headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const value = { kind: (row) => titles[row.kind], text: (row) => row.searched }[key] ?? ((row) => row[key]);
    const compare = (one, other) => (one > other) - (one < other);
    rows.sort(
      (one, other) =>
        (value(one) === null) - (value(other) === null) ||
        compare(value(one), value(other)) * (descending ? -1 : 1) ||
        compare(one.path, other.path) ||
        one.line - other.line,
    );
    refresh();
  }

  for (const header of headers) header.firstElementChild.onclick = () => sortBy(header);
  for (const button of document.querySelectorAll("[data-filter]")) {
    button.onclick = () => {
      filterBy({ [button.dataset.filter]: button.value });
      byId("findings").focus({ preventScroll: true });
      byId("findings").scrollIntoView();
    };
  }
  form.oninput = refresh;
  form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => filterBy({});
  byId("more").onclick = () => {
    const next = body.rows.length;
    showMore();
    body.rows[next].focus();
  };
  refresh();
}

const rows = JSON.parse(byId("rows").textContent);
for (const row of rows) row.searched = `${row.text} ${row.path}`.toLowerCase();
for (const figure of document.querySelectorAll("[data-days]")) figure.textContent = age(Number(figure.dataset.days));
if (rows.length) startTable(rows, byId("filters"), byId("table"));
