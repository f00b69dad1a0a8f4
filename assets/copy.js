// The button of copy.html that copies a link, which pages/widgets/share.py passes as the data.
// The clipboard API is missing on plain http, as in a lecture hall, so the older command is tried next.

/** Show the link in its field, and make the button copy it and say whether that worked. */
export default function ({ parentElement, data }) {
  const field = parentElement.querySelector("input");
  const button = parentElement.querySelector("button");
  field.value = data;
  button.textContent = "Copy link";
  button.onclick = async () => {
    field.select();
    const written = await navigator.clipboard?.writeText(data).then(() => true, () => false);
    button.textContent = written || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  };
}
