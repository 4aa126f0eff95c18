// The explorer of instances. Its filters live in the address, as #task1-instances?item=art.n&system=mfs.
// The filters of another task than the address leads to have its name before them, as in task2.item=bar.n.
const PAGE_SIZE = 25;
const ROUNDING = 1e-9;
const OUTCOME_MARKS = { right: "✓", "partly right": "◐", wrong: "✗", unanswered: "–" };

const valueAt = (column, row) => column.values[column.codes[row]];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const creditAt = (system, row) => valueAt(system.answers, row)[0];
// A corpus sets punctuation and "n't" apart from words, where a reader does not.
const searchable = (text) => text.normalize().toLowerCase().replaceAll("’", "'").replace(/ *(\p{P}|n *' *t\b) */gu, (found) => found.replaceAll(" ", ""));

function outcomeAt(system, row) {
  const [credit, attempted] = valueAt(system.answers, row);
  if (!attempted) return "unanswered";
  if (!credit) return "wrong";
  return credit < attempted - ROUNDING ? "partly right" : "right";
}

class Explorer {
  constructor(section, data) {
    Object.assign(this, { section, data, form: section.querySelector("form"), list: section.querySelector("ol") });
    this.fields = [...this.form.elements].filter((field) => field.name);
    this.glosses = data.glosses.map((pairs) => new Map(pairs));
    this.searched = data.ids.map((id, row) => searchable(`${data.contexts[row]?.join(" ") ?? ""}\n${id}`));
    const options = (values) => values.map((value) => new Option(value, value));
    const names = data.systems.map((system) => system.name);
    this.field("system").append(...options(names));
    this.field("other").append(...options(names));
    this.field("pos").append(...options(data.pos.values));
    section.querySelector("datalist").append(...options(data.item.values.toSorted()));
    this.form.addEventListener("input", () => this.changed());
    this.form.addEventListener("reset", () => setTimeout(() => this.changed()));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    section.querySelector(".more").addEventListener("click", () => this.showMore());
    this.update();
  }

  field(name) {
    return this.fields.find((field) => field.name === name);
  }

  changed() {
    this.update();
    writeAddress(this.section.id);
  }

  filters(prefix) {
    return this.fields.filter((field) => field.value).map((field) => [prefix + field.name, field.value]);
  }

  open(query, prefix) {
    for (const field of this.fields) field.value = query.get(prefix + field.name) ?? "";
    this.update();
  }

  update() {
    const wanted = Object.fromEntries(this.fields.map((field) => [field.name, field.value]));
    const named = (name) => this.data.systems.find((system) => system.name === name);
    this.first = named(wanted.system);
    this.second = this.first && named(wanted.other);
    this.field("other").disabled = !this.first;
    this.field("between").disabled = !this.second;
    for (const name of ["gold", "answer"]) if (wanted[name]) this.field(name).parentElement.hidden = false;
    const [ofInstances, ofAnswers] = this.tests(wanted);
    const passing = (rows, tests) => rows.filter((row) => tests.every((test) => test(row)));
    // Two systems are compared before any instance is left out for its answer.
    this.rows = passing([...this.data.ids.keys()], ofInstances);
    const contrast = this.second && this.contrast(wanted.between);
    this.rows = passing(this.rows, ofAnswers);
    const remark = contrast || this.tally();
    const size = `${this.rows.length.toLocaleString("en")} of ${counted(this.data.ids.length, "instance")}.`;
    this.section.querySelector(".count").replaceChildren(element("b", "", size), remark);
    this.list.replaceChildren();
    this.showMore();
  }

  tests(wanted) {
    const { data } = this;
    const systems = this.first ? [this.first] : data.systems;
    const text = searchable(wanted.text.trim());
    const items = this.itemsNamed(wanted.item.trim().normalize());
    const heaviest = (system, row) => data.senses[valueAt(system.answers, row)[3]];
    const hasOutcome = (system, row) => (wanted.outcome === "missed" ? !creditAt(system, row) : outcomeAt(system, row) === wanted.outcome);
    const tests = {
      item: (row) => items.has(valueAt(data.item, row)),
      pos: (row) => valueAt(data.pos, row) === wanted.pos,
      text: (row) => this.searched[row].includes(text),
      outcome: (row) => systems.every((system) => hasOutcome(system, row)),
      gold: (row) => valueAt(data.gold, row) === wanted.gold,
      answer: (row) => systems.some((system) => heaviest(system, row) === wanted.answer),
    };
    const used = (...names) => names.filter((name) => wanted[name].trim()).map((name) => tests[name]);
    return [used("item", "pos", "text", "gold"), used("outcome", "answer")];
  }

  // `art.n` is that item; `art` is the word in any part of speech; anything else is the start of a word.
  itemsNamed(name) {
    const lower = name.toLowerCase().replaceAll(" ", "_");
    const ways = [
      (item) => item === name,
      (item) => item.toLowerCase().replace(/[.-][a-z]+$/, "") === lower,
      (item) => item.toLowerCase().startsWith(lower),
    ];
    return new Set(ways.map((way) => this.data.item.values.filter(way)).find((items) => items.length));
  }

  tally() {
    if (!this.first) return "";
    const outcomes = this.rows.map((row) => outcomeAt(this.first, row));
    const counts = Object.keys(OUTCOME_MARKS).map((name) => [outcomes.filter((own) => own === name).length, name]);
    const parts = counts.filter(([count]) => count).map(([count, name]) => `${count.toLocaleString("en")} ${name}`);
    return parts.length ? ` ${this.first.name}: ${parts.join(", ")}.` : "";
  }

  // As in McNemar's test, with partial credit an instance goes to the system that earned more.
  contrast(between) {
    const lead = (row) => creditAt(this.first, row) - creditAt(this.second, row);
    const first = this.rows.filter((row) => lead(row) > ROUNDING);
    const second = this.rows.filter((row) => lead(row) < -ROUNDING);
    const either = this.rows.filter((row) => Math.abs(lead(row)) > ROUNDING);
    this.rows = { first, second, any: this.rows }[between] ?? either;
    const [one, other] = [first, second].map((rows) => rows.length.toLocaleString("en"));
    return ` Only ${this.first.name} is right on ${one}, and only ${this.second.name} on ${other}. With partial credit, the one that earned more counts as right.`;
  }

  showMore() {
    const shown = this.list.children.length;
    this.list.append(...this.rows.slice(shown, shown + PAGE_SIZE).map((row) => this.card(row)));
    this.section.querySelector(".more").hidden = this.list.children.length >= this.rows.length;
  }

  card(row) {
    const { data } = this;
    const [before, target, after] = data.contexts[row] ?? [];
    const context = target === undefined ? [element("i", "", "No context is stored.")] : [before, " ", element("mark", "", target), " ", after];
    const gold = valueAt(data.gold, row).split(" ").map((sense) => this.sense(sense, row));
    const chosen = [this.first, this.second].filter(Boolean);
    const card = element(
      "li",
      "",
      element("p", "note", `${valueAt(data.item, row)} · ${data.ids[row]}`),
      element("p", "context", ...context),
      element("div", "answer gold", element("b", "", "gold"), element("div", "", ...gold)),
      ...this.answers(chosen.length ? chosen : data.systems, row),
    );
    for (const { name, replies } of chosen.length ? chosen : data.systems) {
      if (replies?.[row]) card.append(element("div", "reply", element("span", "note", `The reply of ${name}`), element("pre", "", replies[row])));
    }
    if (chosen.length && data.systems.length > chosen.length) {
      const rest = element("details", "screen", element("summary", "note", "The other systems"));
      const others = data.systems.filter((system) => !chosen.includes(system));
      rest.addEventListener("toggle", () => rest.append(...this.answers(others, row)), { once: true });
      card.append(rest);
    }
    return card;
  }

  // Systems whose heaviest sense and outcome are the same share a line.
  answers(systems, row) {
    const groups = new Map();
    for (const system of systems) {
      const key = `${outcomeAt(system, row)} ${valueAt(system.answers, row)[3]}`;
      groups.set(key, [...(groups.get(key) ?? []), system]);
    }
    return [...groups.values()].map((group) => {
      const outcome = outcomeAt(group[0], row);
      const sense = outcome === "unanswered" ? "" : this.sense(this.data.senses[valueAt(group[0].answers, row)[3]], row);
      const who = element("div", "who", group.map((system) => this.described(system, row)).join(", "));
      const verdict = element("b", "", `${OUTCOME_MARKS[outcome]} ${outcome}`);
      return element("div", `answer ${outcome.replace(" ", "-")}`, verdict, element("div", "", sense, who));
    });
  }

  described(system, row) {
    const [credit, , count, , weight, next, nextWeight] = valueAt(system.answers, row);
    const confidence = system.confidences?.[row] ?? null;
    const details = [];
    if (confidence !== null) details.push(`confidence ${confidence}`);
    if (count > 1) {
      const more = count > 2 ? ` and ${count - 2} more` : "";
      details.push(`weight ${weight}, with ${this.data.senses[next]} at ${nextWeight}${more}`, `credit ${+credit.toFixed(2)}`);
    }
    return details.length ? `${system.name} (${details.join("; ")})` : system.name;
  }

  sense(name, row) {
    const gloss = this.glosses[this.data.item.codes[row]].get(name) ?? "";
    return element("div", "", element("code", "", name), " ", element("span", "gloss", gloss));
  }
}

const explorers = new Map();
for (const task of tasks) {
  const section = task.article.querySelector(".explorer");
  if (section) explorers.set(task.article.id, new Explorer(section, task.instances));
}

const prefixOf = (task, target) => (target.split("-")[0] === task ? "" : `${task}.`);

function writeAddress(target) {
  const query = new URLSearchParams([...explorers].flatMap(([task, explorer]) => explorer.filters(prefixOf(task, target))));
  history.replaceState(null, "", query.size ? `#${target}?${query}` : `#${target}`);
}

// A task of which the address says nothing keeps its filters, as when a link of the menu is followed.
function followAddress() {
  const [target, text] = location.hash.slice(1).split("?");
  if (!document.getElementById(target)) return;
  const query = new URLSearchParams(text);
  for (const [task, explorer] of explorers) {
    const prefix = prefixOf(task, target);
    if (explorer.fields.some((field) => query.has(prefix + field.name))) explorer.open(query, prefix);
  }
  writeAddress(target);
  document.getElementById(target).scrollIntoView();
}
addEventListener("hashchange", followAddress);
// A link to the view that is already in the address changes nothing there, and must still lead to it.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followAddress());
followAddress();
