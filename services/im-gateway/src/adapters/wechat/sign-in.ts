import { z } from 'zod';
import { PlatformError, type SignIn } from '../adapter.ts';
import { Silence } from '../exchange.ts';
import { BASE_URL, WechatApi } from './api.ts';

/** WeChat holds a check for up to 35 s, which is longer than the caller waits. */
const CHECK_TIMEOUT_MS = 20_000;

const issued = z.object({ qrcode: z.string(), qrcode_img_content: z.string() });
const signInState = z.object({ qrcode: z.string(), baseUrl: z.string(), scanned: z.string() });
const progress = z.object({
  status: z.string(),
  bot_token: z.string().optional(),
  baseurl: z.string().optional(),
  redirect_host: z.string().optional(),
});

export const signIn: SignIn = {
  async begin({ baseUrl = BASE_URL }, net) {
    const api = new WechatApi(net, baseUrl);
    const code = await api.call('get_bot_qrcode?bot_type=3', { local_token_list: [] }, issued);
    const state = { qrcode: code.qrcode, baseUrl, scanned: '' };
    return { qrContent: code.qrcode_img_content, state };
  },

  async check(given, verifyCode, net) {
    const state = signInState.parse(given);
    const query = new URLSearchParams({ qrcode: state.qrcode });
    if (verifyCode) query.set('verify_code', verifyCode);
    const found = await new WechatApi(net, state.baseUrl)
      .call(`get_qrcode_status?${query.toString()}`, null, progress, CHECK_TIMEOUT_MS)
      .catch((error: unknown): z.infer<typeof progress> => {
        if (error instanceof Silence) return { status: 'wait' };
        throw error;
      });
    const scanned = { ...state, scanned: 'yes' };
    switch (found.status) {
      case 'confirmed': {
        if (!found.bot_token) throw new PlatformError('refused', 'WeChat gave no token.');
        const settings = { token: found.bot_token, baseUrl: found.baseurl || state.baseUrl };
        return { status: 'confirmed', settings };
      }
      case 'scaned':
        return { status: 'scanned', state: scanned };
      case 'scaned_but_redirect': {
        const { protocol, host } = new URL(state.baseUrl);
        const baseUrl = `${protocol}//${found.redirect_host || host}`;
        return { status: 'scanned', state: { ...scanned, baseUrl } };
      }
      case 'need_verifycode':
        return { status: 'needs-code', state: scanned };
      case 'expired':
      case 'verify_code_blocked':
        return { status: 'expired', state };
      case 'binded_redirect':
        throw new PlatformError('refused', 'This WeChat account is already connected.');
      default:
        return { status: state.scanned ? 'scanned' : 'waiting', state };
    }
  },
};
