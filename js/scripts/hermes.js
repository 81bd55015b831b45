// A script as React Native runs it: bundled by Metro, under Hermes, which has no WebAssembly.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);
const tools = fileURLToPath(new URL('../node_modules', import.meta.url));

/**
 * Gives what it prints.
 * @param {string} entry in a project that has the package installed
 */
export async function runInHermes(entry) {
  const [Metro, { getDefaultConfig, mergeConfig }] = [require('metro'), require('metro-config')];
  const [projectRoot, out] = [dirname(entry), `${entry}.hermes.js`];
  const config = mergeConfig(await getDefaultConfig(projectRoot), {
    projectRoot,
    watchFolders: [projectRoot, tools],
    reporter: { update() {} },
    maxWorkers: 1,
    // As @react-native/metro-config has them.
    resolver: {
      nodeModulesPaths: [tools],
      resolverMainFields: ['react-native', 'browser', 'main'],
      unstable_conditionNames: ['react-native'],
      useWatchman: false,
    },
    transformer: { babelTransformerPath: require.resolve('@react-native/metro-babel-transformer') },
  });
  await Metro.runBuild(config, { entry, out, platform: 'android', dev: false, minify: false });
  const folder = process.platform === 'darwin' ? 'osx-bin' : process.platform === 'win32' ? 'win64-bin' : 'linux64-bin';
  return execFileSync(join(tools, 'hermes-engine-cli', folder, 'hermes'), ['-w', '-O', out], {
    encoding: 'utf8',
  }).trim();
}
