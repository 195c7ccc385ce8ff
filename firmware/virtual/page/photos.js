// A photo of real dice, picked or dropped on the page.

import { $ } from "/shared/dom.js";
import { complain, post } from "./requests.js";

const MOST_MEGABYTES = 25;

function show(file) {
  if (file?.size > MOST_MEGABYTES << 20) complain(`A photo may be ${MOST_MEGABYTES} MB at most.`);
  else if (file) post("photo", file);
}

$("photo").onchange = (event) => {
  show(event.target.files[0]);
  event.target.value = "";
};
ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
ondragleave = () => document.body.classList.remove("dropping");
ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  show(event.dataTransfer.files[0]);
};
