import * as check from "./check.js";
import { Handle } from "./handle.js";
import { Html, versionOf } from "./html.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";

export type Preset = "default" | "plain-text" | "comments" | "articles" | "toolkit";

type Names = readonly string[];

/** What to keep. It is the JSON of a policy file, so one policy serves every language and the command. */
export interface Policy {
  /** The default is 2. In version 1, a key that is left out has its value from `"toolkit"`. */
  readonly version?: 1 | 2;
  readonly elements?: Names;
  readonly attributes?: Names;
  readonly schemes?: Names;
  readonly comments?: boolean;
  readonly element_attributes?: Readonly<Record<string, Names>>;
  readonly classes?: Readonly<Record<string, Names>>;
  readonly urls?: readonly {
    readonly element: string;
    readonly attribute: string;
    readonly schemes?: Names;
    readonly hosts?: Names;
    readonly relative?: "allow" | "refuse" | { readonly resolve: string };
  }[];
  readonly forced?: readonly {
    readonly element: string;
    readonly attribute: string;
    readonly value?: string;
    readonly tokens?: Names;
    readonly external_to?: Names;
  }[];
  readonly id_prefix?: string;
  readonly drop_elements?: Names;
  readonly escape_unlisted?: boolean;
  readonly separate_blocks?: boolean;
  readonly encode_url_spaces?: boolean;
  readonly decode_urls?: boolean;
  readonly drop_hidden?: boolean;
  readonly unwrap_forms?: boolean;
  readonly normalize_pasted?: boolean;
}

/** @internal */
export function policyText(policy: Preset | Policy): string {
  if (typeof policy === "string") return policy;
  if (typeof policy === "object" && policy !== null && !Array.isArray(policy)) return check.toJson({ ...policy, version: policy.version ?? 2 });
  throw check.wrongType("the policy", "an object or the name of a preset", policy);
}

/** A preset as a policy, to start one's own from. */
export function presetPolicy(preset: Preset): Policy {
  return check.fromJson(enter(() => native.policy_json(check.string(preset, "the preset"))));
}

/** What a policy asks for in vain, such as `iframe` or `onclick`. */
export function policyWarnings(policy: Policy): string[] {
  return enter(() => native.policy_warnings(policyText(policy)));
}

/** `Html.sanitize` for one version after another: it redoes only what changed since its last run. */
export class Sanitizer extends Handle {
  constructor(policy: Preset | Policy = "default") {
    super(enter(() => native.Sanitizer.of(policyText(policy))));
  }

  run(page: Html): Html {
    return new Html((this.held("sanitizer") as native.Sanitizer).run(versionOf(page)));
  }
}
