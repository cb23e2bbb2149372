// Unfolds more utterances, and gathers the ticked ones. The page has no server, so a ballot is text to hand in.

for (const more of document.querySelectorAll("#gallery details")) {
  const item = ([code, line, moment]) => {
    const copy = document.querySelector("#gallery li").cloneNode(true);
    const [box, words, link] = copy.querySelectorAll("input, span, a");
    Object.assign(box, { value: code, checked: false });
    Object.assign(link, { href: moment, textContent: code });
    words.textContent = line;
    return copy;
  };
  const unfold = () => more.querySelector("ul").append(...JSON.parse(more.dataset.lines).map(item));
  more.addEventListener("toggle", unfold, { once: true });
}

{
  const ballot = document.getElementById("ballot");
  if (ballot) {
    const [text, copy] = ballot.querySelectorAll("input, button");
    const gather = () => {
      const ticked = [...document.querySelectorAll("#gallery :checked")];
      text.value = ticked.map((box) => box.value).join(", ");
      ballot.hidden = !ticked.length;
      copy.textContent = "Copy";
    };
    document.getElementById("gallery").addEventListener("change", gather);
    addEventListener("pageshow", gather);
    copy.addEventListener("click", () => {
      text.select(); // Where the clipboard is withheld, as on plain http, it is ready to copy by hand.
      navigator.clipboard?.writeText(text.value).then(() => (copy.textContent = "Copied"), () => {});
    });
  }
}
