import { type MessageHandler, MessagePattern } from '@nestjs/microservices';
import type { Call, Operation, Output, Topic } from '#libs/contracts';
import type { ConsumerOptions } from './nats/durable-consumer.ts';

export type Route = { operation: Operation } | { topic: Topic; options: ConsumerOptions };
export type RoutedHandler = MessageHandler<unknown, undefined, unknown>;

/** Refuses, at compile time, a method that does not fit. */
type DecoratorFor<In, Out> = <Method extends (input: In) => Out | Promise<Out>>(
  target: object,
  name: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

/** Makes a controller's method answer an operation. Its types must match the contract's. */
export function Handle<Op extends Operation>(operation: Op): DecoratorFor<Call<Op>, Output<Op>> {
  return MessagePattern(operation.subject, { route: { operation } });
}

/** Makes a controller's method consume a topic. It must survive duplicates and any order. */
export function Consume<Message>(
  topic: Topic<Message>,
  options: ConsumerOptions,
): DecoratorFor<Message, void> {
  return MessagePattern(`${topic.subject}:${options.name}`, { route: { topic, options } });
}

export function routeOf({ extras }: { extras?: { route?: Route } }): Route {
  if (!extras?.route) throw new Error('Declare handlers with @Handle or @Consume.');
  return extras.route;
}
