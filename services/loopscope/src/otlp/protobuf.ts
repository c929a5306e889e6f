import { valueCounter } from './value-limit.ts';

/** The fields of OTLP's trace service that LoopScope uses. Others are skipped when a message is read. */
const SCHEMA = `
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
  message ResourceSpans { Attributes resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5; int32 kind = 6;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; Status status = 15;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message Attributes { repeated KeyValue attributes = 1; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }`;

type Message = 'Request' | 'Response';

async function loadSchema() {
  const { default: protobuf } = await import('protobufjs');
  return protobuf.parse(SCHEMA).root;
}

let schema: ReturnType<typeof loadSchema> | undefined;

async function typeOf(message: Message) {
  return (await (schema ??= loadSchema())).lookupType(message);
}

/** Gives protobuf's JSON form, in which bytes are base64. */
export async function decode(message: Message, bytes: Uint8Array): Promise<unknown> {
  const type = await typeOf(message);
  const { default: protobuf } = await import('protobufjs');
  const reader = protobuf.Reader.create(bytes);
  const [readSize, count] = [reader.size.bind(reader), valueCounter()];
  // The library reads a size before each message or text.
  reader.size = () => {
    count();
    return readSize();
  };
  return type.toObject(type.decode(reader), { longs: String, bytes: String });
}

export async function encode(message: Message, value: object): Promise<Uint8Array> {
  const type = await typeOf(message);
  return type.encode(type.fromObject(value)).finish();
}
