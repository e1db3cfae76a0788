// Finding and making elements. Text only ever goes in as text.

/**
 * The element that `selector` finds, which must be a `type`.
 * @type {<T extends Element>(selector: string, type: new () => T, within?: ParentNode) => T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page lacks ${selector}.`);
  return element;
}

/** @type {(id: string) => HTMLElement} */
export const element = (id) => find(`#${id}`, HTMLElement);

/** @type {(id: string) => HTMLButtonElement} */
export const button = (id) => find(`#${id}`, HTMLButtonElement);

/** @type {(parent: Element, name: string, className?: string, text?: string) => HTMLElement} */
export function append(parent, name, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(name), { className, textContent: text }));
}

/**
 * Shows a dialog, and gives the value of the button that closed it with the form's fields.
 * @type {(id: string) => Promise<Record<string, string> & {answer: string}>}
 */
export async function ask(id) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const fields = [...new FormData(find("form", HTMLFormElement, dialog))];
  return { ...Object.fromEntries(fields.map(([name, value]) => [name, String(value)])), answer: dialog.returnValue };
}
