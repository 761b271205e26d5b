// npm's `prepare` step, which also builds the package when it is installed from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import './setup.mjs';

// With `-g`, npm first links its temporary clone into place by mistake. It would then unpack the package through that
// link, into a folder that it is about to delete. This is the last step before it does.
const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isFirstStep } = process.env;
if (prefix && !isFirstStep && path.basename(process.cwd()).startsWith('git-clone')) {
  const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'casebook');
  if (fs.existsSync(installed) && fs.realpathSync(installed) === fs.realpathSync('.')) {
    fs.unlinkSync(installed);
    fs.mkdirSync(installed);
  }
}
