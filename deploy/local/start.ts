import { chosenDataFolder } from './data-folder.ts';
import { announce, launch, linkTo } from './launch.ts';
import { runUntilSignalled } from './until-signalled.ts';

await runUntilSignalled(async (started) => {
  const dataFolder = chosenDataFolder();
  const split = process.argv.includes('--split');
  const rookery = await launch(started, { dataFolder, split, env: process.env });
  announce(linkTo(rookery.url, rookery.setupToken), dataFolder);
});
