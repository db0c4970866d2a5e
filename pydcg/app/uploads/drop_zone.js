// Offers files to the routes in zones.py, sends those that are wanted, and reports the end.

const BATCH_FILES = 200;
const BATCH_BYTES = 4 << 20;

const asJson = (value) => new Blob([JSON.stringify(value)], { type: "application/json" });

// A file that cannot be opened is offered all the same, so that it shows as missing.
async function filesUnder(entry, inFolder = false) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    return [{ file, name: entry.fullPath.replace(/^\//, ""), inFolder }];
  }
  const reader = entry.createReader();
  let found = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found;
    found = found.concat(...(await Promise.all(some.map((one) => filesUnder(one, true)))));
  }
}

function* batches(items) {
  let batch = [];
  let bytes = 0;
  for (const item of items) {
    if (batch.length && (batch.length === BATCH_FILES || bytes + item.file.size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += item.file.size;
  }
  if (batch.length) yield batch;
}

export default {
  template: `
    <div class="drop" :class="{ over }">
      <q-icon name="upload_file" size="md" color="primary" />
      <div>Drop logs or folders here</div>
      <q-btn flat dense no-caps color="primary" label="Add files" @click="$refs.files.click()" />
      <q-btn flat dense no-caps color="primary" label="Add a folder" class="q-ml-sm"
             @click="$refs.folder.click()" />
      <input ref="files" type="file" multiple hidden @change="picked" />
      <input ref="folder" type="file" webkitdirectory hidden @change="picked" />
    </div>`,
  props: { url: String },
  emits: ["started", "failed"],
  data: () => ({ over: false }),
  mounted() {
    addEventListener("dragover", this.dragged);
    addEventListener("dragleave", () => (this.over = false));
    addEventListener("drop", this.dropped);
  },
  methods: {
    dragged(event) {
      this.over = event.dataTransfer.types.includes("Files");
      if (this.over) event.preventDefault();
    },
    dropped(event) {
      this.over = false;
      const isRoad = event.defaultPrevented;
      if (isRoad || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const found = items.map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry ? filesUnder(entry) : [{ file, name: file.name, inFolder: false }];
      });
      this.upload(Promise.all(found).then((lists) => lists.flat()));
    },
    picked(event) {
      const found = [...event.target.files].map((file) => ({
        file,
        name: file.webkitRelativePath || file.name,
        inFolder: Boolean(file.webkitRelativePath),
      }));
      event.target.value = "";
      this.upload(found);
    },
    async upload(finding) {
      this.$emit("started");
      try {
        const found = await finding;
        if (!found.length) throw new Error("There are no files in it.");
        const offers = found.map(({ file, name, inFolder }) => [name, file?.size ?? 0, inFolder]);
        const reply = await fetch(`${this.url}/offer`, { method: "POST", body: asJson(offers) });
        const tickets = await reply.json();
        if (!reply.ok) throw new Error(tickets.detail);
        const ticketed = found.map(({ file }, k) => ({ file, ticket: tickets[k] }));
        await this.send(ticketed.filter(({ ticket }) => ticket !== null));
      } catch (error) {
        this.$emit("failed", `No file was added. ${error.message}`);
      }
    },
    async send(wanted) {
      const tickets = asJson(wanted.map(({ ticket }) => ticket));
      const end = () => navigator.sendBeacon(`${this.url}/end`, tickets);
      const confirmLeaving = (event) => event.preventDefault();
      addEventListener("pagehide", end);
      addEventListener("beforeunload", confirmLeaving);
      for (const batch of batches(wanted.filter(({ file }) => file))) {
        const body = new FormData();
        for (const { ticket, file } of batch) body.append(ticket, file, "log");
        await fetch(`${this.url}/send`, { method: "POST", body }).catch(() => {}); // see `end`
      }
      removeEventListener("pagehide", end);
      removeEventListener("beforeunload", confirmLeaving);
      end();
    },
  },
};
