// The browser's storage, with memory standing in where it is forbidden or full.

const PREFIX = "earmap:";

function shelfOn(storage) {
  const memory = new Map();
  const attempt = (action, otherwise) => {
    try {
      return action(storage());
    } catch {
      return otherwise;
    }
  };
  return {
    get: (key) => memory.get(key) ?? attempt((it) => JSON.parse(it.getItem(PREFIX + key)), null),

    /** Returns whether the value will outlive this page. */
    set(key, value) {
      memory.set(key, value);
      return attempt((it) => {
        it.setItem(PREFIX + key, JSON.stringify(value));
        return memory.delete(key);
      }, false);
    },

    remove(key) {
      memory.delete(key);
      attempt((it) => it.removeItem(PREFIX + key));
    },

    keys(start) {
      const stored = attempt(Object.keys, []).filter((key) => key.startsWith(PREFIX));
      const keys = new Set([...memory.keys(), ...stored.map((key) => key.slice(PREFIX.length))]);
      return [...keys].filter((key) => key.startsWith(start)).sort();
    },
  };
}

export const browserShelf = shelfOn(() => localStorage);
export const tabShelf = shelfOn(() => sessionStorage);

/** Call back when another tab writes `key`. */
export function onChangeElsewhere(key, callback) {
  addEventListener("storage", (event) => event.key === PREFIX + key && callback());
}

// crypto.randomUUID is missing on plain HTTP, which labs use.
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
