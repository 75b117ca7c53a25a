// The one place that talks to the user's server.

async function post(address, path, options) {
  let response;
  try {
    response = await fetch(address + path, { method: "POST", credentials: "omit", redirect: "error", ...options });
  } catch {
    throw new Error(`The server at ${address} does not answer. Is “madeby serve” running?`);
  }
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.detail ?? `The server answered ${response.status}.`);
  return body;
}

async function pair(typedAddress, code) {
  const typed = typedAddress.trim();
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (!/^https?:$/.test(url?.protocol)) throw new Error("Enter an address such as http://127.0.0.1:8000.");
  const { key } = await post(url.origin, "/v1/pairings/redeem", {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code }),
  });
  if (!key) throw new Error("That address is not a madeby server.");
  await chrome.storage.local.set({ server: { address: url.origin, key } });
}

// `content` is a text or a picture's Blob.
async function scanOnServer(content) {
  const { server } = await chrome.storage.local.get("server");
  if (!server) throw new Error("Pair the extension with your server first, in its options.");
  const headers = { Authorization: `Bearer ${server.key}` };
  let body = new FormData();
  if (typeof content === "string") {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify({ text: content });
  } else {
    body.append("file", content, "picture");
  }
  const report = await post(server.address, "/v1/scans", { headers, body });
  if (report.error) throw new Error(report.error);
  return report;
}
