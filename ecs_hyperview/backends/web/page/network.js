// Links that Python polls. backends/network.py says what each call means.

const GATHERING_MILLISECONDS = 3000; // A STUN server that does not answer is not waited for.

function link(maxMessage, maxBacklog, onTooMuch) {
  let inbox = [];
  let waiting = 0;
  return {
    ended: "",
    description: "",
    take({ data }) {
      const size = data.byteLength;
      if (!(size <= maxMessage) || waiting + size > maxBacklog) return onTooMuch();
      inbox.push(new Uint8Array(data));
      waiting += Math.max(size, 1);
    },
    receive() {
      const messages = inbox;
      [inbox, waiting] = [[], 0];
      return messages;
    },
  };
}

export function connect(maxMessage, maxBacklog, url) {
  let socket = null;
  const early = [];
  const end = (why) => {
    self.ended ||= why;
    socket?.close();
  };
  const self = link(maxMessage, maxBacklog, () => end("it was sent too much"));
  self.isOpen = () => socket?.readyState === WebSocket.OPEN;
  self.close = () => end("closed");
  self.send = (data) => {
    if (self.ended) return;
    const backlog = early.reduce((sum, it) => sum + it.length, socket.bufferedAmount);
    if (backlog > maxBacklog) end("it takes too long to send");
    else if (self.isOpen()) socket.send(data);
    else early.push(data);
  };
  try {
    socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => early.splice(0).forEach(self.send);
    socket.onmessage = self.take;
    socket.onerror = () => end("the connection failed");
    socket.onclose = ({ reason }) => end(reason || "closed");
  } catch (error) {
    end(error.message); // Such as ws: from a page that came by https:.
  }
  return self;
}

export function dataChannel(maxMessage, maxBacklog, servers, offer) {
  let peer = null;
  let channel = null;
  const end = (why) => {
    self.ended ||= why?.message ?? why;
    peer?.close();
  };
  const self = link(maxMessage, maxBacklog, () => {});
  self.isOpen = () => channel?.readyState === "open";
  self.close = () => end("closed");
  self.send = (data) => {
    if (self.isOpen() && channel.bufferedAmount < maxBacklog) channel.send(data);
  };
  const hear = async (type, sdp) => {
    if (/^m=(?!application)/m.test(sdp)) throw new Error("a peer offered sound or video");
    await peer.setRemoteDescription({ type, sdp });
  };
  self.accept = (answer) => {
    if (peer?.signalingState === "have-local-offer") hear("answer", answer).catch(end);
  };
  const begin = async () => {
    peer = new RTCPeerConnection({ iceServers: JSON.parse(servers).map((urls) => ({ urls })) });
    const unreliable = { ordered: false, maxRetransmits: 0, negotiated: true, id: 0 };
    channel = peer.createDataChannel("input", unreliable);
    channel.binaryType = "arraybuffer";
    channel.onmessage = self.take;
    channel.onclose = self.close;
    peer.onconnectionstatechange = () => peer.connectionState === "failed" && end("failed");
    const gathered = new Promise((done) => {
      peer.onicegatheringstatechange = () => peer.iceGatheringState === "complete" && done();
      setTimeout(done, GATHERING_MILLISECONDS);
    });
    if (offer) await hear("offer", offer);
    await peer.setLocalDescription();
    await gathered;
    self.description = peer.localDescription.sdp;
  };
  begin().catch(end);
  return self;
}
