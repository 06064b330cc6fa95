// Records what a page sends to the loudspeakers, without changing it.
// `tap.started`: every buffer. `tap.bursts`: sound as rendered, with the time it reaches the device.

const tap = (window.tap = { started: [], bursts: [], keys: [], ready: false });

const RECORDER = `
registerProcessor("recorder", class extends AudioWorkletProcessor {
  process([[input = new Float32Array(128)]]) {
    input.forEach((sample, at) => {
      if (sample && !this.burst) this.burst = { frame: currentFrame + at, samples: [], end: 0 };
      if (!this.burst) return;
      this.burst.samples.push(sample);
      if (sample) this.burst.end = this.burst.samples.length;
      if (this.burst.samples.length - this.burst.end < sampleRate / 10) return;
      this.port.postMessage({ frame: this.burst.frame, samples: this.burst.samples.slice(0, this.burst.end) });
      this.burst = null;
    });
    return true;
  }
});`;

async function addRecorder(context) {
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([RECORDER], { type: "text/javascript" })));
  context.recorder = new AudioWorkletNode(context, "recorder");
  context.recorder.connect(context.destination);
  context.recorder.port.onmessage = ({ data }) => {
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    const heardAt = performanceTime + (data.frame / context.sampleRate - contextTime) * 1000;
    tap.bursts.push({ heardAt, samples: data.samples });
  };
  tap.ready = true;
}

window.AudioContext = class extends AudioContext {
  constructor(options) {
    super(options);
    tap.context = this;
    // The page's content policy forbids this unless the test lifts it.
    addRecorder(this).catch(() => {});
  }
};

const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (...options) {
  if (this.context === tap.context) tap.started.push(this.buffer);
  if (this.context.recorder) this.connect(this.context.recorder);
  start.apply(this, options);
};

addEventListener("keydown", (event) => tap.keys.push(event.timeStamp), { capture: true });
