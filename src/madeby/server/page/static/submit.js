// Sends what is in the form as one scan or, if it holds several documents, as a batch.
import { loadSession, request } from "./api.js";
import { $ } from "./dom.js";
import { Problem } from "./http.js";
import { plural, size } from "./wording.js";

const NAME_LENGTH = 60;

export const totalSize = (files) => files.reduce((sum, { file }) => sum + file.size, 0);

/** Resolves to `{ bundle, id }` (no id unless it was stored) or to `{ batch }`. */
export async function submit(text, files, transfer) {
  const session = await loadSession();
  const options = chosenOptions(session);
  const store = $("#store").checked;
  const scan = async (body) => {
    const { data, location } = await request("POST", `/v1/scans?format=bundle&explain=true&store=${store}`, { body, ...transfer });
    return { bundle: data, id: location?.split("/").pop() };
  };
  if (!files.length) return scan({ ...options, text, name: openingWords(text) });

  const [{ file, name }] = files;
  const single = files.length === 1 && !/\.zip$/i.test(name);
  const limit = single ? session.max_file_bytes : session.max_batch_bytes;
  if (totalSize(files) > limit) {
    throw new Problem(`That is ${size(totalSize(files))}. This server takes ${single ? "files" : "batches"} of up to ${size(limit)}.`);
  }
  await Promise.all(files.map(checkReadable));
  if (single) {
    try {
      return await scan(form(options, files));
    } catch (error) {
      // Only the server can tell whether a file holds several documents.
      if (error.status !== 422) throw error;
    }
  }
  if (!store) {
    throw new Problem("Several documents are scanned as a batch, and a batch is always stored. Tick “Keep in history”, and delete the batch when you are done.");
  }
  options.name = files.length > 1 ? `${name} and ${plural(files.length - 1, "other")}`.slice(-200) : file.name;
  return { batch: (await request("POST", "/v1/batches", { body: form(options, files), ...transfer })).data };
}

function chosenOptions(session) {
  const options = {
    include_text: true,
    false_alarm_rate: Number($("#rate").value),
    text_column: $("#text-column").value.trim(),
    id_column: $("#id-column").value.trim(),
    watermarks: session.watermarks && $("#watermarks").checked,
    archive: session.archive && $("#archive").checked,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value));
}

function openingWords(text) {
  const letters = [...text.trim().slice(0, 10 * NAME_LENGTH).replace(/\s+/g, " ")];
  if (letters.length <= NAME_LENGTH) return letters.join("");
  return `${letters.slice(0, NAME_LENGTH).join("").replace(/ \S*$/, "")}…`;
}

// Otherwise the upload fails in a way that looks like a lost connection.
function checkReadable({ file, name }) {
  return file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Problem(`${name} was changed or moved after you chose it. Remove it and choose it again.`);
  });
}

function form(options, files) {
  const body = new FormData();
  for (const [key, value] of Object.entries(options)) body.append(key, value);
  for (const { file, name } of files) body.append("file", file, name);
  return body;
}
