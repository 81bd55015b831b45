// Starts the program that COMMAND names, with a store of its own in a folder.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

export async function serve(folder, port) {
  const server = spawn(process.env.COMMAND, ['serve', '--store', 'club', '--listen', `127.0.0.1:${port}`], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  for await (const line of createInterface(server.stdout)) {
    const [, own, code] = line.match(/:(\d+)\/#code=(\S+)$/) ?? [];
    if (code) return { server, port: own, code };
  }
  throw new Error('the server printed no link');
}
