// Roles, spelled as Chromium's accessibility tree spells them.

const words = (list: string) => new Set(list.split(" "));

const controls = words(
  "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox " +
    "menuitemradio slider spinbutton tab treeitem DisclosureTriangle Date DateTime InputTime ColorWell",
);
const cells = words("cell gridcell columnheader rowheader");
const landmarks = words("heading article region navigation main listitem");
const namedByContent = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem " +
    "DisclosureTriangle heading tooltip cell gridcell columnheader rowheader",
);
const structure = words(
  "alert alertdialog application banner blockquote caption code complementary contentinfo definition deletion " +
    "dialog document emphasis feed figure form generic grid group image insertion list log mark marquee math menu " +
    "menubar meter none note paragraph progressbar radiogroup row rowgroup scrollbar search separator status strong " +
    "subscript superscript table tablist tabpanel term time timer toolbar tooltip tree treegrid",
);

export const isControl = (role: string): boolean => controls.has(role);
export const isCell = (role: string): boolean => cells.has(role);
export const isNamedByContent = (role: string): boolean => namedByContent.has(role);

/** Whether a snapshot gives the role a ref once it has a name. */
export const isLandmark = (role: string): boolean => landmarks.has(role) || cells.has(role);

const pairs = (list: string) => new Map(list.split(" ").map((pair) => pair.split(":") as [string, string]));

const byTag = pairs(
  "article:article aside:complementary blockquote:blockquote button:button caption:caption code:code dd:definition " +
    "del:deletion details:group dialog:dialog dt:term em:emphasis fieldset:group figure:figure form:form h1:heading " +
    "h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator iframe:Iframe frame:Iframe ins:insertion " +
    "label:LabelText legend:Legend li:listitem main:main mark:mark menu:list meter:meter nav:navigation ol:list " +
    "optgroup:group option:option output:status p:paragraph progress:progressbar search:search strong:strong " +
    "sub:subscript sup:superscript table:table textarea:textbox time:time tr:row ul:list canvas:Canvas video:Video audio:Audio",
);
const byInputType = pairs(
  "button:button submit:button reset:button image:button file:button checkbox:checkbox radio:radio range:slider " +
    "number:spinbutton search:searchbox date:Date datetime-local:DateTime month:DateTime week:DateTime " +
    "time:InputTime color:ColorWell",
);
const synonyms = pairs("img:image presentation:none directory:list");
const standardRoles = pairs("DisclosureTriangle:button Date:textbox DateTime:textbox InputTime:textbox image:img");

export function roleOf(element: Element): string {
  const tag = element.localName;
  const declared = element.getAttribute("role");
  if (declared && tag !== "iframe") {
    for (const word of declared.toLowerCase().split(/\s+/)) {
      const role = synonyms.get(word) ?? word;
      if (role === "none" && element.matches("a[href],button,input,select,textarea,[tabindex]")) break;
      if (controls.has(role) || isLandmark(role) || structure.has(role)) return role;
    }
  }
  return byTag.get(tag) ?? contextualRole(element, tag);
}

function contextualRole(element: Element, tag: string): string {
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "generic";
    case "input": {
      const input = element as HTMLInputElement;
      const role = byInputType.get(input.type) ?? "textbox";
      return input.list && /^(textbox|searchbox|spinbutton)$/.test(role) ? "combobox" : role;
    }
    case "select":
      return (element as HTMLSelectElement).multiple || (element as HTMLSelectElement).size > 1
        ? "listbox"
        : "combobox";
    case "td":
      return element.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "cell";
    case "th":
      return headerRole(element);
    case "img":
      return element.getAttribute("alt") === "" ? "none" : "image";
    case "summary":
      return element.parentElement?.localName === "details" ? "DisclosureTriangle" : "generic";
    case "section":
      return element.matches("[aria-label],[aria-labelledby],[title]") ? "region" : "generic";
    case "header":
    case "footer":
      if (element.closest("article,aside,main,nav,section")) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    default:
      return "generic";
  }
}

function headerRole(header: Element): string {
  const scope = header.getAttribute("scope");
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  return header.parentElement?.querySelector(":scope > td:not(:empty)") ? "rowheader" : "columnheader";
}

/** The role as ARIA spells it, where Chromium has a name of its own. */
export function standardRoleOf(element: Element): string {
  const role = roleOf(element);
  return standardRoles.get(role) ?? role;
}

const contextualTags = pairs("link:a,area button:input,summary heading:h1 checkbox:input radio:input option:option");

/** CSS for the elements that could have a role, which spares asking every element of the page. */
export function candidatesFor(role: string): string {
  const tags = [...byTag].filter(([, native]) => native === role).map(([tag]) => tag);
  return contextualTags.has(role) ? ["[role]", contextualTags.get(role), ...tags].join() : "*";
}

/** Whether element answers to a role as a selector spells it: Chromium's name or ARIA's, in any case. */
export function hasRole(element: Element, wanted: string): boolean {
  const role = roleOf(element);
  if (role.toLowerCase() === wanted || standardRoles.get(role) === wanted) return true;
  return wanted === "textbox" && role === "generic" && isEditingHost(element);
}

export const isEditingHost = (element: Element): boolean =>
  element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable;
