"""Every text of the listener's pages, by the name under which `experiment.texts` replaces it.

Names that end in `_text` are Markdown. Words in braces are filled in.
"""

TEXTS = {
    "title": "Listening study",
    "no_script": "This study needs JavaScript. Please switch it on and reload the page.",
    "next": "Continue",
    "play": "Play",
    "stop": "Stop",
    "optional": "optional",
    "consent_title": "Your consent",
    "agree": "I agree",
    "decline": "I do not agree",
    "declined_title": "Thank you for your time",
    "declined_text": "Nothing has been stored. You can close this page.",
    "code_title": "Welcome",
    "code_label": "Participant code",
    "code_hint": "Enter the code that you were given. Please do not use your name.",
    "code_in_use": "This code is already in use. Check it, or ask the experimenter.",
    "code_unknown": "This code is not on the list. Check it, or ask the experimenter.",
    "link_expired": "This link has been used or has expired. Ask the experimenter for a new one.",
    "invalid": "That answer could not be accepted. Please check it.",
    "preview": "Preview: this run is not counted.",
    "resume_title": "Welcome back",
    "resume_question": "Are you participant {code}?",
    "resume_yes": "Yes, continue",
    "resume_no": "No, I am someone else",
    "instructions_title": "What to do",
    "instructions_text": (
        "You will hear pairs of sounds. After each pair, rate how similar the two sounded, "
        "from 1 to {points}.\n\n"
        "There are no right or wrong answers. Trust your first impression, and try to use the "
        "whole scale.\n\n"
        "Please use headphones in a quiet place, and keep the volume the same throughout."
    ),
    "start_practice": "Start the practice",
    "start": "Start",
    "practice_done_title": "The practice is over",
    "practice_done_text": "Now the study itself begins. Pairs to rate: {total}.",
    "practice_progress": "Practice {number} of {total}",
    "progress": "Pair {number} of {total}",
    "question": "How similar are the two sounds?",
    "least_similar": "Very dissimilar",
    "most_similar": "Very similar",
    "listen": "Listen",
    "answer_now": "Your answer",
    "confirm": "Confirm",
    "replay": "Play again",
    "replays_left": "Play again ({number} left)",
    "keys": "Answer with the number keys or by clicking.",
    "replay_key": "R plays the pair again.",
    "sound_blocked": "The sound could not be played. Check your headphones and press Play.",
    "loading": "Loading sounds: {number} of {total}",
    "loading_failed": "Sound {number} of {total} could not be loaded. Trying again.",
    "break_title": "Time for a break",
    "break_text": "You have rated {number} of {total} pairs. Continue when you are ready.",
    "offline": (
        "The server cannot be reached just now. You can carry on: your answers are kept in this "
        "browser and will be sent later."
    ),
    "not_saving": (
        "The server cannot save just now. Your answers are kept in this browser. Please tell the "
        "experimenter."
    ),
    "connecting": "Waiting for the server. Please keep this page open.",
    "not_ready": "The server has a problem. Please keep this page open and tell the experimenter.",
    "saving_title": "Saving your answers",
    "saving_text": "Please keep this page open. It will go on as soon as the server has them all.",
    "other_tab_title": "Open in another tab",
    "other_tab_text": "The study is now running in another tab. You can close this one.",
    "continue_here": "Continue here instead",
    "moved_title": "Continued elsewhere",
    "moved_text": "This run has been moved to another browser.",
    "closed_title": "The study is closed",
    "closed_text": "Thank you for your interest. Any answers that you gave have been kept.",
    "outdated_title": "The study has changed",
    "outdated_text": "The study was changed after you signed up. Please start again.",
    "failed_title": "Something went wrong",
    "failed_text": "Your answers so far are kept. Reload the page or tell the experimenter.",
    "reload": "Reload",
    "start_again": "Back to the start",
    "finished_title": "Thank you",
    "finished_text": "All your answers have been saved.",
    "completion_code": "Your completion code",
    "leave": "Return to the recruiting site",
    "screened_out_title": "The headphone check was not passed",
    "screened_out_text": (
        "This study needs stereo headphones, so it cannot go on. If you are wearing headphones, "
        "please tell the experimenter and keep this page open."
    ),
    "questionnaire_title": "A few questions",
    "background_title": "About you",
    "age": "How old are you, in years?",
    "gender": "What is your gender?",
    "gender_woman": "Woman",
    "gender_man": "Man",
    "gender_other": "Non-binary or other",
    "gender_undisclosed": "Prefer not to say",
    "training_years": "How many years of musical training have you had?",
    "listening_hours": "How many hours a week do you listen to music?",
    "volume_title": "Set the volume",
    "volume_text": (
        "Put on your headphones and turn the volume low. Press Play, then raise the volume until "
        "the sounds are clear and comfortable. Leave it there for the whole study."
    ),
    "familiarisation_title": "Get to know the sounds",
    "familiarisation_text": "Listen to the sounds once and notice how much they differ.",
    "sound_progress": "Sound {number} of {total}",
    "check_progress": "Question {number} of {total}",
    "check_again": "That was not quite enough. Check your headphones and try once more.",
    "choice_1": "First",
    "choice_2": "Second",
    "choice_3": "Third",
    "antiphase_title": "Headphone check",
    "antiphase_text": "You will hear three tones, once only. Choose the quietest.",
    "antiphase_question": "Which tone was the quietest?",
    "huggins_title": "Headphone check",
    "huggins_text": (
        "You will hear three noises, once only. One of them hides a faint tone.\n\n"
        "First play the example, as often as you like. Its tone is in the **second** noise."
    ),
    "huggins_question": "Which noise hid the tone?",
    "play_example": "Play the example",
}
