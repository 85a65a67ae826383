// How an app describes an action of its own, and the types that follow from that.
import type { ActionKind, GatePerson } from '../generated/gate.js';

/** What the gate uses of a [Standard Schema](https://standardschema.dev), such as one of Zod or Valibot. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: { readonly input: (options: { target: 'draft-07' }) => object };
  };
}

export type Validation<Output = unknown> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** The checked arguments that a Standard Schema or a JSON Schema gives. */
export type ArgsOf<Input> = Input extends { readonly '~standard': { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly output: infer Output }
    ? Output
    : Record<string, unknown>
  : unknown extends Described<Input>
    ? Record<string, unknown>
    : Described<Input>;

type Described<Schema> = Schema extends { const: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { type: infer Name }
      ? OfType<Name extends readonly (infer Each)[] ? Each : Name, Schema>
      : Schema extends { anyOf: readonly (infer Choice)[] } | { oneOf: readonly (infer Choice)[] }
        ? Described<Choice>
        : unknown;

type OfType<Name, Schema> = Name extends keyof Scalars
  ? Scalars[Name]
  : Name extends 'array'
    ? (Schema extends { items: infer Item } ? Described<Item> : unknown)[]
    : Name extends 'object'
      ? Schema extends { properties: infer Properties }
        ? Fields<Properties, Schema extends { required: readonly (infer Key)[] } ? Key : never>
        : Record<string, unknown>
      : unknown;

type Scalars = { string: string; number: number; integer: number; boolean: boolean; null: null };

type Fields<Properties, Needed> = {
  -readonly [Key in keyof Properties as Key extends Needed ? Key : never]: Described<Properties[Key]>;
} & {
  -readonly [Key in keyof Properties as Key extends Needed ? never : Key]?: Exclude<Described<Properties[Key]>, null>;
};

/** It must answer at once, and is asked again at confirmation. If it throws, the action is refused. */
type OfArgs<Input, Answer> = (args: ArgsOf<Input>, context: { person: GatePerson }) => Answer;

/** An action that your app adds to the catalog. Its executor goes with the others, under the same name. */
export interface ActionDefinition<Input = unknown> {
  /** Tells the model what the action does. */
  description: string;
  /** A Standard Schema or a JSON Schema, for one object. */
  input: Input;
  /** Without `nobody_else`, the action counts as `others_affected`. */
  kinds: readonly ActionKind[] | OfArgs<NoInfer<Input>, readonly ActionKind[]>;
  /** The e-mail addresses that it carries text to, which are then checked as those of `email.send` are. */
  recipients?: OfArgs<NoInfer<Input>, readonly string[]>;
  /** The argument that says best what is acted on: the first unless given. */
  target?: NoInfer<keyof ArgsOf<Input> & string>;
  /** What the model is told of the arguments, for a Standard Schema that cannot say so itself. */
  jsonSchema?: object;
}

/** `Inputs` has each action's `input` by its name. It is inferred. */
export type ActionDefinitions<Inputs> = { [Name in keyof Inputs]: ActionDefinition<Inputs[Name]> };

export type NoActions = Record<never, never>;
