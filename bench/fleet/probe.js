// Loaded into the server, to tell the benchmark its memory and the processor time that it has used.
process.on('message', ({ collect }) => {
  if (collect) globalThis.gc();
  const { user, system } = process.cpuUsage();
  process.send({ ...process.memoryUsage(), cpuMs: (user + system) / 1000 });
});
