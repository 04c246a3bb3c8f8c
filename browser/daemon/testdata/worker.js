// One script serves as the dedicated, the shared and the service worker.
const post = ({ data }) => fetch(`/sent/${data}`, { method: "POST" }).then(() => self.postMessage?.("answered"));
self.onmessage = post;
self.onconnect = ({ ports }) => (ports[0].onmessage = post);
if (location.search) self.onfetch = (event) => event.respondWith(fetch(event.request));
