// A button that copies a link. The clipboard API is missing on plain http, as in a lecture hall.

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
