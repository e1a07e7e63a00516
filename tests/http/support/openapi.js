// Holds replies to the OpenAPI document that the daemon serves.
import Ajv from 'ajv/dist/2020.js';
import assert from 'node:assert/strict';

const pointer = (...keys) => keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/');

/** Gives a function that asserts that a reply is one that the document allows. */
export function replyChecker(document) {
  const ajv = new Ajv({ strict: false, validateSchema: false }).addSchema(document, 'api');
  const paths = Object.keys(document.paths).map((path) => [path, new RegExp(`^${path.replace(/{(\w+)}/, (_, name) => (name === 'run' ? '[^/]+' : '.+'))}$`)]);
  return (method, route, reply) => {
    const [path] = paths.find(([, pattern]) => pattern.test(route.split('?')[0])) ?? [];
    const verb = method === 'HEAD' ? 'get' : method.toLowerCase();
    const what = `${method} ${route.slice(0, 80)} (${reply.status})`;
    let place = reply.status >= 400 ? ['components', 'responses', 'Problem'] : ['paths', path, verb, 'responses', `${reply.status}`];
    const follow = () => place.reduce((value, key) => value?.[key], document);
    if (follow()?.$ref) place = follow().$ref.split('/').slice(1);
    assert.ok(follow(), `${what} is not documented`);
    if (!reply.bytes.length) return;
    const type = reply.headers.get('content-type').split(';')[0];
    const content = follow().content?.[type] ?? follow().content?.['*/*'];
    assert.ok(content, `${what}: ${type} is not documented`);
    if (!content.schema) return;
    const validate = ajv.getSchema(`api#/${pointer(...place, 'content', type, 'schema')}`);
    assert.ok(validate(reply.json()), `${what}: ${ajv.errorsText(validate.errors)}`);
  };
}
