// Preloaded into a process, prints its peak memory in megabytes as its last line.
process.on('exit', () => console.log(process.resourceUsage().maxRSS / 1000));
