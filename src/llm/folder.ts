/** Starts the name of the empty folder in which an agent CLI runs as our model. Sessions logged there are not the user's. */
export const MODEL_FOLDER_PREFIX = "watchmate-model-";
