// A form's fields hide the members that they are named like, in our world too: with <input name="matches">,
// form.matches is that input. So the bundler renames these members wherever the code names them, and the new
// names lead to the real ones. It renames the keys of objects too, so none of these may be a key that the engine reads.

/** The members that are read from elements of any kind. */
export const members = (
  "addEventListener ariaLabel ariaLabelledByElements checkVisibility childNodes classList className clientHeight " +
  "clientLeft clientTop clientWidth closest contains firstChild firstElementChild focus getAnimations getAttribute " +
  "getAttributeNames getBoundingClientRect getClientRects getElementsByTagName getRootNode hasAttribute " +
  "hasAttributes hasChildNodes innerHTML innerText isConnected isContentEditable localName matches " +
  "nextElementSibling nextSibling nodeType offsetHeight parentElement parentNode previousSibling querySelector " +
  "querySelectorAll scrollBy scrollHeight scrollIntoView scrollLeft scrollTop scrollWidth shadowRoot tabIndex textContent"
).split(" ");

export const aliasOf = (member: string): string => `$$${member}`;

export function defineAliases(): void {
  const owners = [EventTarget.prototype, Node.prototype, Element.prototype, HTMLElement.prototype];
  for (const member of members) {
    // Documents, ranges and the like have some of the same members, and nothing hides theirs.
    Object.defineProperty(Object.prototype, aliasOf(member), {
      get() {
        return this[member];
      },
    });
    for (const owner of owners) {
      const real = Object.getOwnPropertyDescriptor(owner, member);
      if (real) Object.defineProperty(owner, aliasOf(member), { ...real, enumerable: false });
    }
  }
}
