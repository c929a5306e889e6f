import { type MessageHandler, MessagePattern } from '@nestjs/microservices';
import type { Call, Operation, Output, Topic } from '#libs/contracts';
import type { ConsumerOptions } from './nats/durable-consumer.ts';

export type Route = { operation: Operation } | { topic: Topic; options: ConsumerOptions };

function routed<Expected>(pattern: string, route: Route) {
  const decorate = MessagePattern(pattern, { route });
  return <Method extends Expected>(
    target: object,
    name: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => void decorate(target, name, descriptor);
}

/** Makes a controller's method answer an operation. Its types must match the contract's. */
export function Handle<Op extends Operation>(operation: Op) {
  return routed<(call: Call<Op>) => Output<Op> | Promise<Output<Op>>>(operation.subject, {
    operation,
  });
}

/** Makes a controller's method consume a topic. It must survive duplicates and any order. */
export function Consume<Message>(topic: Topic<Message>, options: ConsumerOptions) {
  const pattern = `${topic.subject}:${options.name}`;
  return routed<(message: Message) => Promise<void>>(pattern, { topic, options });
}

export function routeOf(handler: MessageHandler): Route {
  const route: Route | undefined = handler.extras?.route;
  if (!route) throw new Error('Declare handlers with @Handle or @Consume.');
  return route;
}
