// Sends one file to the route for roads in zones.py, and reports the name that it got there.

export default {
  template: `
    <div class="drop !p-2 text-xs">
      Drop a table by distance, a GPX track or a logged drive.
      <q-btn flat dense no-caps color="primary" label="Add a road" @click="$refs.file.click()" />
      <input ref="file" class="road" type="file" hidden @change="picked" />
    </div>`,
  props: { url: String },
  emits: ["added", "failed"],
  mounted() {
    // This listens before the zone for logs does, which gets all that is no road.
    addEventListener("drop", this.dropped, { capture: true });
  },
  methods: {
    dropped(event) {
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const isInSight = this.$el.offsetParent !== null;
      if (!isInSight || items.length !== 1 || items[0].webkitGetAsEntry()?.isDirectory) return;
      event.preventDefault();
      this.upload(items[0].getAsFile());
    },
    picked(event) {
      const [file] = event.target.files;
      event.target.value = "";
      if (file) this.upload(file);
    },
    async upload(file) {
      try {
        const address = `${this.url}?name=${encodeURIComponent(file.name)}`;
        const reply = await fetch(address, { method: "POST", body: file });
        const isJson = reply.headers.get("content-type")?.includes("json");
        const answer = isJson ? await reply.json() : { detail: await reply.text() };
        if (!reply.ok) throw new Error(answer.detail);
        this.$emit("added", answer);
      } catch (error) {
        this.$emit("failed", `The road was not added. ${error.message}`);
      }
    },
  },
};
