import { CombinedGraphQLErrors, ServerError } from '@apollo/client';
import { defineStrings } from '../i18n/define-strings.ts';

const headings = {
  UNAUTHENTICATED: ['Could not sign you in', '身份验证失败'],
  FORBIDDEN: ['You are not allowed to do that', '你没有权限执行此操作'],
  NOT_FOUND: ['That could not be found', '找不到该内容'],
  INVALID: ['That was not accepted', '输入有误'],
  CONFLICT: ['That cannot be done right now', '当前无法执行此操作'],
  TOO_LARGE: ['That is too large', '内容过大'],
  RATE_LIMITED: ['Too many attempts', '操作过于频繁'],
  UNAVAILABLE: ['Rookery cannot be reached', '无法连接到 Rookery'],
  INTERNAL: ['Something went wrong', '出错了'],
} as const;

const t = defineStrings('errors', {
  ...headings,
  offline: ['Check your connection, then try again.', '请检查网络连接后重试。'],
});

type ErrorCode = keyof typeof headings;

/** A refusal in the shape that the gateway's plain HTTP routes use. */
export class ApiError extends Error {
  constructor(
    readonly code: unknown,
    message: string,
  ) {
    super(message);
  }
}

/** The request got no answer. */
export class OfflineError extends Error {}

function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && code in headings;
}

export function errorCode(error: unknown): ErrorCode {
  if (error instanceof OfflineError || ServerError.is(error)) return 'UNAVAILABLE';
  const code = CombinedGraphQLErrors.is(error)
    ? error.errors[0]?.extensions?.code
    : error instanceof ApiError && error.code;
  return isErrorCode(code) ? code : 'INTERNAL';
}

/** A heading in the person's language, over the server's own account of the cause. */
export function describeError(error: unknown): { title: string; description: string } {
  const title = t(errorCode(error));
  if (error instanceof OfflineError) return { title, description: t('offline') };
  return { title, description: error instanceof Error ? error.message : String(error) };
}
