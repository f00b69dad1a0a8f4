// Saves a file that the server has just made, which pages/widgets/download.py passes in base64.
// Streamlit may call this again with the same data, so each download has an id.

/** Have the browser save the file under `name`, unless this download has already been made. */
export default function ({ data: { id, name, base64 } }) {
  if (window.lastDownload === id) return;
  window.lastDownload = id;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
