// Released links end in #own-tasks, a section of /formulas that is now the page /certify.
// This follows the page's own link to it, which carries the values of the old address along.

export default function ({ data: { hash, link } }) {
  if (location.hash !== hash) return;
  const timer = setInterval(() => {
    const anchor = document.querySelector(link);
    if (!anchor) return;
    clearInterval(timer);
    // Without the hash, the Back button returns to the figure and stays there.
    history.replaceState({}, "", location.pathname + location.search);
    anchor.click();
  }, 30);
  return () => clearInterval(timer);
}
