const form = document.querySelector("form");
const statusLine = document.querySelector("[role=status]");

async function showServer() {
  const { server } = await chrome.storage.local.get("server");
  statusLine.textContent = server ? `Paired with ${server.address}.` : "Not paired yet.";
  if (server) form.address.value = server.address;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  pair(form.address.value, form.code.value).then(showServer, (error) => (statusLine.textContent = error.message));
});
showServer();
