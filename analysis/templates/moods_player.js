// Plays one song at a time, trying each place where its file may be.

class Player {
  constructor(element, onChange) {
    this.audio = element.querySelector("audio");
    this.caption = element.querySelector("#playing");
    this.locate = element.querySelector("#locate");
    this.track = null;
    this.chosenFiles = [];
    this.audio.addEventListener("error", () => this.tryNextAddress());
    for (const type of ["play", "pause", "emptied", "error"]) this.audio.addEventListener(type, onChange);
    this.locate.addEventListener("change", (event) => {
      this.chosenFiles = [...event.target.files];
      this.start(this.track);
    });
  }

  get playing() {
    return this.audio.paused || this.audio.error ? null : this.track;
  }

  toggle(track) {
    if (track !== this.track || this.audio.error) this.start(track);
    else if (this.audio.paused) this.play();
    else this.audio.pause();
  }

  start(track) {
    this.track = track;
    this.caption.textContent = track.name;
    this.locate.hidden = true;
    URL.revokeObjectURL(this.audio.src);
    const file = this.chosenFileOf(track);
    this.untried = [...(file ? [URL.createObjectURL(file)] : []), ...track.addresses];
    this.tryNextAddress();
  }

  // Albums often share file names, so among namesakes the folders must agree too.
  chosenFileOf(track) {
    const parts = (path) => path.normalize().split("/").reverse();
    const wanted = parts(unescaped(track.addresses.at(-1)));
    let files = this.chosenFiles.filter((file) => file.name.normalize() === wanted[0]);
    for (let depth = 1; files.length > 1 && depth < wanted.length; depth++) {
      files = files.filter((file) => parts(file.webkitRelativePath)[depth] === wanted[depth]);
    }
    return files[0];
  }

  tryNextAddress() {
    if (this.untried.length) {
      this.audio.src = this.untried.shift();
      this.play();
    } else {
      const file = unescaped(this.track.addresses[0].split("/").at(-1));
      this.caption.textContent = `${file} has moved, or is in a format that this browser does not play.`;
      this.locate.hidden = false;
    }
  }

  play() {
    // A file that fails also fires "error", which is where it is handled.
    this.audio.play().catch(() => {});
  }
}

function unescaped(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address; // a file name that is not UTF-8
  }
}
