"""The columns of each kind of file, with the other names that people give them."""

from helpers.benchmarks.files.columns import Layout
from helpers.records import Kind, MediaKind

_words = str.split
_ID = (
    "item_id question_id problem_id sample_id puzzle_id example_id qid 编号 题号 "
    "| uid pid doc_id task_id item no nr number index idx # 序号"
)

# Columns that go to `Item.extras`.
EXTRA_TEXTS: tuple[str, ...] = ("original_question",)
EXTRA_MEDIA: dict[str, MediaKind] = {"clean_image": "image", "human_audio": "audio"}

# The columns of fields whose own names are groupings in users' files.
ITEM_FIELDS = {"prompt_task": "task", "item_cluster": "cluster"}

# What the first release did not know, and so left out of its prompts.
NEWER_HEADINGS = {
    "question": "question_stem hypothesis conclusion inputs ctx goal sentence sentence2",
    "context": "article body narrative flores_passage sentence1",
    "options": "endings multiple_choice_targets choice_list option_list",
}
NEWER_OPTIONS = "op[^t]|ending|sol|mc_"

ITEMS = Layout(
    "items",
    {
        "id": _ID,
        "answer": "correct_answer gold gold_answer ground_truth answer_key correct_option target "
        "final_answer expected_answer reference_answer 答案 正确答案 "
        "| answers label gold_label key solution expected reference correct answer_index "
        "answers_spans mc1_targets cop target_scores targets ideal possible_answers answer_number "
        "correct_choice correct_answer_num final_decision",
        "question": "question_text 问题 题目 | problem query prompt stem input puzzle text 题干 "
        + NEWER_HEADINGS["question"],
        "context": "passage 材料 | text premises premise " + NEWER_HEADINGS["context"],
        "options": "choices answer_choices answer_options 选项 | " + NEWER_HEADINGS["options"],
        "kind": "",
        "image": "image_path image_file picture img 图片 | decoded_image",
        "images": "image_paths image_files image_list",
        "audio": "audio_path audio_file sound 音频",
        "caption": "image_caption image_description",
        "transcript": "transcription audio_transcript",
        "skills": "| skill",
        "human_accuracy": "human_acc human_accuracy_rate human_pass_rate human_rate 正确率 "
        "| pass_rate passing_rate human_score",
        "human_n": "n_humans human_count n_people",
        "reasoning": "| explanation rationale solution 解析",
        # What `write_items` adds.
        **dict.fromkeys([*ITEM_FIELDS, "numbered", "groups", "extras", "media_keys"], ""),
        "metadata": "| meta",
        **dict.fromkeys([*EXTRA_TEXTS, *EXTRA_MEDIA], ""),
    },
    required=["answer"],
)

# Headings for the reply where none says so outright, the fuller texts first.
REPLY_NAMES = _words(
    "output raw_response raw_output full_response llm_response llm_raw_response llm_output "
    "generated_text response_text output_text prediction model_answer model_prediction pred "
    "predict predicted predicted_answer pred_answer llm_answer generated_answer answer text "
    "content choice guess extracted_answer parsed_answer final_answer"
)
VERDICT_NAMES = _words(
    "correct if_right is_right correctness llm_correct verdict passed hit exact_match em acc "
    "accuracy score grade judgment judgement"
)
KEY_NAMES = _words("gold gold_answer ground_truth correct_answer answer_key expected_answer target")

RESPONSES = Layout(
    "responses",
    {
        "id": _ID,
        "model": "model_name model_id llm 模型 | engine",
        "response": "reply model_response model_output completion generation 回复 回答",
        "condition": "| setting ablation",
        "repeat": "repetition | trial epoch",
        "turn": "",
        "finish_reason": "stop_reason",
        "error": "error_message",
        "status": "",
        "reasoning": "reasoning_content thinking",
        "prompt": "",
        "is_correct": "published",
        "input_tokens": "prompt_tokens",
        "output_tokens": "completion_tokens",
    },
    required=["id", "response"],
    insists=False,
    hints=REPLY_NAMES,
)

HUMANS = Layout(
    "human answers",
    {
        "id": _ID,
        "person": "participant participant_id person_id annotator annotator_id worker_id rater "
        "被试 | subject_id worker user name subject model",
        "response": "reply human_answer 回答",
        "count": "votes | n",
        "is_correct": "correct",
    },
    required=["id"],
    insists=False,
    hints=REPLY_NAMES,
)

KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(["choice", "multiple choice", "multi choice", "mc", "mcq"], "choice"),
    **dict.fromkeys(["phrase", "text", "word"], "phrase"),
    **dict.fromkeys(["math", "maths", "number", "numeric"], "math"),
    **dict.fromkeys(["open", "open ended", "free form"], None),
}
REASONING_TYPES = ("deductive", "inductive", "abductive", "analogical")
