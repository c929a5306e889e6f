/** Expects a request to fail with this error code, and with a message that holds `saying`. */
export function expectRefusal(request: Promise<unknown>, code: string, saying = '') {
  return expect(request).rejects.toMatchObject({ code, message: expect.stringContaining(saying) });
}
