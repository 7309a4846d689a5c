import { appCallRejected } from './apps/app-call-rejected.js';
import { appDescriptionCut } from './apps/app-description-cut.js';
import { appInstructionsCut } from './apps/app-instructions-cut.js';
import { appResultCut } from './apps/app-result-cut.js';
import { appResultHalf } from './apps/app-result-half.js';
import { appResultLost } from './apps/app-result-lost.js';
import { appSchemaChanged } from './apps/app-schema-changed.js';
import { appServerLost } from './apps/app-server-lost.js';
import { appToolLost } from './apps/app-tool-lost.js';
import { appUpfrontCost } from './apps/app-upfront-cost.js';
import { callFailed } from './calls/call-failed.js';
import { callTimeout } from './calls/call-timeout.js';
import { clientFeatureAssumed } from './calls/client-feature-assumed.js';
import { crashAfterCall } from './calls/crash-after-call.js';
import { crashOnBadInput } from './calls/crash-on-bad-input.js';
import { crashOnValidInput } from './calls/crash-on-valid-input.js';
import { declaredValueRefused } from './calls/declared-value-refused.js';
import { errorAsksHuman } from './calls/error-asks-human.js';
import { errorTooLarge } from './calls/error-too-large.js';
import { errorUnhelpful } from './calls/error-unhelpful.js';
import { failureAsSuccess } from './calls/failure-as-success.js';
import { invalidInputAccepted } from './calls/invalid-input-accepted.js';
import { listedIdRefused } from './calls/listed-id-refused.js';
import { messageFlood } from './calls/message-flood.js';
import { optionalInputRequired } from './calls/optional-input-required.js';
import { outputSchemaBroken } from './calls/output-schema-broken.js';
import { payloadDuplicated } from './calls/payload-duplicated.js';
import { replyMalformed } from './calls/reply-malformed.js';
import { resultHalfEmpty } from './calls/result-half-empty.js';
import { resultTooLarge } from './calls/result-too-large.js';
import { secretInResult } from './calls/secret-in-result.js';
import { selfNoise } from './calls/self-noise.js';
import { stackTraceInResult } from './calls/stack-trace-in-result.js';
import { unknownToolAccepted } from './calls/unknown-tool-accepted.js';
import type { Rule } from './core/rule.js';
import { annotationsMissing } from './definitions/annotations-missing.js';
import { arrayItemsMissing } from './definitions/array-items-missing.js';
import { booleanSchema } from './definitions/boolean-schema.js';
import { defaultInvalid } from './definitions/default-invalid.js';
import { definitionsUnused } from './definitions/definitions-unused.js';
import { descriptionCut } from './definitions/description-cut.js';
import { descriptionMissing } from './definitions/description-missing.js';
import { geminiConstruct } from './definitions/gemini-construct.js';
import { headerParamInvalid } from './definitions/header-param-invalid.js';
import { hiddenInstruction } from './definitions/hidden-instruction.js';
import { hintsUnderstated } from './definitions/hints-understated.js';
import { inputNameRefused } from './definitions/input-name-refused.js';
import { inputSchemaMissing } from './definitions/input-schema-missing.js';
import { instructionsTooLong } from './definitions/instructions-too-long.js';
import { invisibleCharacters } from './definitions/invisible-characters.js';
import { listingTooLarge } from './definitions/listing-too-large.js';
import { mapAdmitsNoKeys } from './definitions/map-admits-no-keys.js';
import { nameCharacters } from './definitions/name-characters.js';
import { nameDuplicate } from './definitions/name-duplicate.js';
import { nameTooLong } from './definitions/name-too-long.js';
import { objectBehindRef } from './definitions/object-behind-ref.js';
import { outputSchemaDraft07 } from './definitions/output-schema-draft-07.js';
import { readMarkedDestructive } from './definitions/read-marked-destructive.js';
import { readOnlyContradicted } from './definitions/read-only-contradicted.js';
import { refDangling } from './definitions/ref-dangling.js';
import { requiredUndeclared } from './definitions/required-undeclared.js';
import { schemaInvalid } from './definitions/schema-invalid.js';
import { schemaRootType } from './definitions/schema-root-type.js';
import { schemaRootUnion } from './definitions/schema-root-union.js';
import { schemaTooLarge } from './definitions/schema-too-large.js';
import { toolCountRefused } from './definitions/tool-count-refused.js';
import { toolMalformed } from './definitions/tool-malformed.js';
import { probeBound } from './effects/probe-bound.js';
import { probeDelete } from './effects/probe-delete.js';
import { probeDeleteNothing } from './effects/probe-delete-nothing.js';
import { probeFilter } from './effects/probe-filter.js';
import { probeIdempotence } from './effects/probe-idempotence.js';
import { probePaging } from './effects/probe-paging.js';
import { probeParallelWrites } from './effects/probe-parallel-writes.js';
import { probeReadOnly } from './effects/probe-read-only.js';
import { probeRoundTrip } from './effects/probe-round-trip.js';
import { probeSilentCap } from './effects/probe-silent-cap.js';
import { probeSilentNoop } from './effects/probe-silent-noop.js';
import { probeUpdate } from './effects/probe-update.js';
import { cursorStuck } from './protocol/cursor-stuck.js';
import { discoverUnanswered } from './protocol/discover-unanswered.js';
import { handshakeMalformed } from './protocol/handshake-malformed.js';
import { listingOrderUnstable } from './protocol/listing-order-unstable.js';
import { listingPaged } from './protocol/listing-paged.js';
import { messageMalformed } from './protocol/message-malformed.js';
import { neverExits } from './protocol/never-exits.js';
import { stdoutNoise } from './protocol/stdout-noise.js';
import { toolsCapabilityMissing } from './protocol/tools-capability-missing.js';
import { definitionLarge } from './style/definition-large.js';
import { descriptionIsRoute } from './style/description-is-route.js';
import { descriptionLong } from './style/description-long.js';
import { descriptionMarkup } from './style/description-markup.js';
import { descriptionRepeatsName } from './style/description-repeats-name.js';
import { descriptionWeakLead } from './style/description-weak-lead.js';
import { descriptionWithoutPurpose } from './style/description-without-purpose.js';
import { inputDeep } from './style/input-deep.js';
import { inputUndescribed } from './style/input-undescribed.js';
import { inputUntyped } from './style/input-untyped.js';
import { nameWithoutVerb } from './style/name-without-verb.js';
import { namesInconsistent } from './style/names-inconsistent.js';
import { requiredUnmarked } from './style/required-unmarked.js';
import { toolCountHigh } from './style/tool-count-high.js';
import { toolsAlike } from './style/tools-alike.js';

/** Every rule, by the evidence that it reads. */
export const RULE_GROUPS = {
  definitions: [
    annotationsMissing,
    arrayItemsMissing,
    booleanSchema,
    defaultInvalid,
    definitionsUnused,
    descriptionCut,
    descriptionMissing,
    geminiConstruct,
    headerParamInvalid,
    hiddenInstruction,
    hintsUnderstated,
    inputNameRefused,
    inputSchemaMissing,
    instructionsTooLong,
    invisibleCharacters,
    listingTooLarge,
    mapAdmitsNoKeys,
    nameCharacters,
    nameDuplicate,
    nameTooLong,
    objectBehindRef,
    outputSchemaDraft07,
    readMarkedDestructive,
    readOnlyContradicted,
    refDangling,
    requiredUndeclared,
    schemaInvalid,
    schemaRootType,
    schemaRootUnion,
    schemaTooLarge,
    toolCountRefused,
    toolMalformed,
  ],
  style: [
    definitionLarge,
    descriptionIsRoute,
    descriptionLong,
    descriptionMarkup,
    descriptionRepeatsName,
    descriptionWeakLead,
    descriptionWithoutPurpose,
    inputDeep,
    inputUndescribed,
    inputUntyped,
    nameWithoutVerb,
    namesInconsistent,
    requiredUnmarked,
    toolCountHigh,
    toolsAlike,
  ],
  protocol: [
    cursorStuck,
    discoverUnanswered,
    handshakeMalformed,
    listingOrderUnstable,
    listingPaged,
    messageMalformed,
    neverExits,
    stdoutNoise,
    toolsCapabilityMissing,
  ],
  calls: [
    callFailed,
    callTimeout,
    crashAfterCall,
    messageFlood,
    clientFeatureAssumed,
    crashOnBadInput,
    crashOnValidInput,
    declaredValueRefused,
    errorAsksHuman,
    errorTooLarge,
    errorUnhelpful,
    failureAsSuccess,
    invalidInputAccepted,
    listedIdRefused,
    optionalInputRequired,
    outputSchemaBroken,
    payloadDuplicated,
    replyMalformed,
    resultHalfEmpty,
    resultTooLarge,
    secretInResult,
    selfNoise,
    stackTraceInResult,
    unknownToolAccepted,
  ],
  effects: [
    probeBound,
    probeDeleteNothing,
    probeDelete,
    probeFilter,
    probeIdempotence,
    probePaging,
    probeParallelWrites,
    probeReadOnly,
    probeRoundTrip,
    probeSilentCap,
    probeSilentNoop,
    probeUpdate,
  ],
  apps: [
    appCallRejected,
    appDescriptionCut,
    appInstructionsCut,
    appResultCut,
    appResultHalf,
    appResultLost,
    appSchemaChanged,
    appServerLost,
    appToolLost,
    appUpfrontCost,
  ],
} satisfies Record<string, Rule[]>;

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
