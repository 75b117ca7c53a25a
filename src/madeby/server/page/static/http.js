/** A failure whose message is fit to show. `status` is unset when the server gave no answer. */
export class Problem extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export class Cancelled extends Error {}

/** Resolves to `{ data, location }`. Not `fetch`, which cannot report an upload's progress. */
export function send(method, path, { body, signal, onUpload } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw new Cancelled();
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    request.onload = () =>
      request.status < 400
        ? resolve({ data: request.response, location: request.getResponseHeader("Location") })
        : reject(refusal(request));
    request.onerror = () => reject(new Problem("The server did not answer. Check that madeby is running and that you are connected."));
    request.onabort = () => reject(new Cancelled());
    if (onUpload) request.upload.onprogress = (event) => onUpload(event.loaded / event.total);
    signal?.addEventListener("abort", () => request.abort());
    const isJson = body && !(body instanceof FormData);
    if (isJson) request.setRequestHeader("Content-Type", "application/json");
    request.send(isJson ? JSON.stringify(body) : body);
  });
}

function refusal(request) {
  const detail = request.response?.detail ?? `The server answered with error ${request.status}.`;
  const seconds = Number(request.getResponseHeader("Retry-After"));
  return new Problem(seconds ? `${detail} You can try again in ${seconds} s.` : detail, request.status);
}
