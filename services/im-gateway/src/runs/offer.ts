import { z } from 'zod';
import { id } from '#libs/contracts';

/** What a run waits on. An approval's two choices are to approve and to refuse. */
export const offer = z.object({ id, approvalId: id.nullable(), choices: z.array(z.string()) });
export type Offer = z.infer<typeof offer>;

export const buttonValue = (offered: Offer, index: number) => `${offered.id}:${index}`;
