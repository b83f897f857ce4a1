/** Starts the name of the empty folder in which an agent CLI runs as our model. Sessions logged there are not the user's. */
export const MODEL_FOLDER_PREFIX = "watchmate-model-";

/** Set for such a run. Should a CLI start watchmate in spite of its flags, that server calls no model in turn. */
export const INSIDE_MODEL_RUN = "WATCHMATE_INSIDE_MODEL_RUN";
